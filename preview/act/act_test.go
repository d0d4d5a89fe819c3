package act

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/dataflow/profile"
)

type bench struct {
	*testing.T
	flow    *dataflow.Flow
	options job.Options
}

func newBench(t *testing.T, csv string, objects ...string) *bench {
	b := &bench{T: t, options: job.Options{Folder: t.TempDir()}}
	if err := os.WriteFile(filepath.Join(b.options.Folder, "in.csv"), []byte(csv), 0o600); err != nil {
		t.Fatal(err)
	}
	b.flow = b.parse([]byte("sluice: 1\nobjects:\n  - {" + strings.Join(objects, "}\n  - {") + "}\n"))
	return b
}

func (b *bench) parse(text []byte) *dataflow.Flow {
	b.Helper()
	flow, err := dataflow.Parse(text)
	if err != nil {
		b.Fatalf("%v in\n%s", err, text)
	}
	return flow
}

// apply returns the edit with its flow saved and read again.
func (b *bench) apply(a Action, port, field string) Edit {
	b.Helper()
	e, err := a.Apply(b.Context(), b.flow, b.options, dataflow.ParsePort(port), field)
	if err != nil {
		b.Fatalf("%s of %s: %v", a.Name, field, err)
	}
	e.Flow = b.parse(e.Flow.Bytes())
	return e
}

func (b *bench) rows(flow *dataflow.Flow, port string) job.Rows {
	b.Helper()
	rows, _, err := job.Check(b.Context(), flow, b.options).Rows(b.Context(), dataflow.ParsePort(port), job.RowsOptions{Limit: 100})
	if err != nil {
		b.Fatalf("%v in\n%s", err, flow.Bytes())
	}
	return rows
}

func (b *bench) expect(flow *dataflow.Flow, port, want string) {
	b.Helper()
	rows := b.rows(flow, port)
	lines := []string{strings.Join(rows.Layout.Names(), ",")}
	for _, record := range rows.Records {
		var cells []string
		for _, c := range record.Cells {
			cells = append(cells, c.Text)
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	if got := strings.Join(lines, " | "); got != want {
		b.Errorf("%s has %s\nwant %s\nin %s", port, got, want, flow.Bytes())
	}
}

const source, output = "name: In, kind: delimited-source, path: in.csv", "name: Out, kind: delimited-destination, path: out.csv, from: "

func TestAnyValueCanBeFilteredOn(t *testing.T) {
	for kind, values := range map[string][]string{
		"text":    {`""`, `""""`, `" a "`, `"a"" or true or """`, "“b”„", "it's", "${x}", "$${x}", "\"a\r\nb\"", "\x01\u2028\u0085", "# a: b", "null", "NULL", "é", "e\u0301", `\n`},
		"integer": {"0", "-1", "9223372036854775807", "-9223372036854775808"}, "decimal": {"-0.10", "1234567890123456789012345678.0123456789", "7"},
		"float": {"0.1", "1e-300", "-1.7976931348623157e308", "0.30000000000000004"}, "boolean": {"true", "false"},
		"date": {"2024-02-29", "0001-01-01"}, "time": {"08:05:00", "08:05:00.000001"}, "datetime": {"2024-01-31 08:05:00", "2024-01-31 08:05:00.25"},
		"instant": {"2024-01-31T08:05:00Z", "2024-01-31T09:05:00Z"}, "binary": {"0001", "ff"},
		"member, fields: [{name: a}]": {`"{""a"":""x""}"`, `"{""a"":""y""}"`},
	} {
		const field = "a] or [${b}"
		csv := "n," + field + "\n"
		for i, value := range append(values, "") {
			csv += string(rune('a'+i)) + "," + value + "\n"
		}
		b := newBench(t, csv, source+`, delimiter: ",", header: true, layout: [{name: n}, {name: "`+component.Literal(field)+`", type: `+kind+"}]")
		all := b.rows(b.flow, "In").Records
		for _, record := range all {
			if len(record.Messages) > 0 {
				t.Fatal(record.Messages)
			}
			kept := b.rows(b.apply(Filter(record.Cells[1], true), "In", field).Flow, "Filter").Records
			others := b.rows(b.apply(Filter(record.Cells[1], false), "In", field).Flow, "Filter").Records
			isIt := func(r job.Record) bool { return r.Cells[0] == record.Cells[0] }
			if len(kept) != 1 || !isIt(kept[0]) || len(others) != len(values) || slices.ContainsFunc(others, isIt) {
				t.Errorf("the %s %+v keeps %v, and leaves %v", kind, record.Cells[1], kept, others)
			}
		}
	}
}

func TestAnObjectIsEditedOnlyWhereThatChangesNothingElse(t *testing.T) {
	const csv = "n,city,day\n1,Köln ,31/01/2024\n2,KOLN,01/02/2024\n3,Bonn,01/02/2024\n"
	spelled := func(usual, rare string) Action {
		return EvenOut(profile.Profile{Spellings: [][]profile.Value{{{Text: usual, Records: 2}, {Text: rare, Records: 1}}}})
	}
	for _, c := range []struct {
		it     string
		action Action
		field  string
		added  bool
		want   string
	}{
		{"filter, condition: n = 1 or n = 2", Filter(job.Cell{Text: "1"}, false), "n", false, "n,city,day | 2,KOLN,2024-02-01"},
		{"passthru", Filter(job.Cell{Text: "3"}, true), "n", true, "n,city,day | 3,Bonn,2024-02-01"},
		{"sort, keys: [{field: n, order: descending}]", Sort(false), "day", false, "n,city,day | 1,Köln ,2024-01-31 | 3,Bonn,2024-02-01 | 2,KOLN,2024-02-01"},
		{"sort, keys: [{field: day}], distinct: true", Sort(true), "n", true, "n,city,day | 2,KOLN,2024-02-01 | 1,Köln ,2024-01-31"},
		{"select, fields: [day, n]", Remove(), "day", false, "n | 1 | 2 | 3"},
		{"passthru", Remove(), "day", true, "n,city | 1,Köln  | 2,KOLN | 3,Bonn"},
		{"rename, fields: [{field: n, as: id}]", Rename("${no}"), "id", false, "${no},city,day | 1,Köln ,2024-01-31 | 2,KOLN,2024-02-01 | 3,Bonn,2024-02-01"},
		{"convert, fields: [{field: n, type: text, as: m}]", Convert(column.Boolean), "m", false, "n,city,day,m | 1,Köln ,2024-01-31,true | 2,KOLN,2024-02-01, | 3,Bonn,2024-02-01,"},
		{"cleanse, fields: [city], remove: [digits]", spelled("Köln ", "KOLN"), "city", false, "n,city,day | 1,Koln,2024-01-31 | 2,Koln,2024-02-01 | 3,Bonn,2024-02-01"},
		{"passthru", spelled("McKöln ", "McKoln"), "city", true, "n,city,day | 1,Koln,2024-01-31 | 2,KOLN,2024-02-01 | 3,Bonn,2024-02-01"},
		{"cleanse, remove: [digits]", spelled("KOLN", "Köln "), "city", true, "n,city,day | 1,KOLN,2024-01-31 | 2,KOLN,2024-02-01 | 3,BONN,2024-02-01"},
	} {
		b := newBench(t, csv, source, "name: It, from: In, kind: "+c.it, output+"It")
		for _, previewed := range []string{"It", "Out"} {
			e := b.apply(c.action, previewed, c.field)
			b.expect(e.Flow, "Out", c.want)
			b.expect(e.Flow, e.Shown.String(), c.want)
			if e.Added != c.added || e.Flow.Objects[len(e.Flow.Objects)-1].Name != "Out" {
				t.Errorf("%s on %s gives\n%s", c.action.Name, c.it, e.Flow.Bytes())
			}
		}
	}
}

func TestAFilterWhoseRejectedAreReadStaysAsItIs(t *testing.T) {
	b := newBench(t, "n\n1\n2\n3\n", source, "name: It, kind: filter, from: In, condition: n > 1", output+"It/rejected")
	e := b.apply(Filter(job.Cell{Text: "2"}, true), "It", "n")
	b.expect(e.Flow, "Filter", "n | 2")
	b.expect(e.Flow, "Out", "n | 1")
}

func TestTextIsConvertedInItsOwnFormat(t *testing.T) {
	b := newBench(t, "day;amount\n31/01/2024;1.234,5\n01/02/2024;7,25\n", source+", layout: [{name: day}, {name: amount}]")
	b.flow = b.apply(Convert(column.Date), "In", "day").Flow
	b.expect(b.apply(Convert(column.Decimal), "Convert", "amount").Flow, "Convert", "day,amount | 2024-01-31,1234.50 | 2024-02-01,7.25")
}

func TestLaterObjectsFollowARenameAndTellOfARemoval(t *testing.T) {
	b := newBench(t, "n,word\n1,one\n2,two\n", source, "name: Big, kind: filter, from: In, condition: n > 1")
	b.expect(b.apply(Rename("the number"), "In", "n").Flow, "Big", "the number,word | 2,two")
	if e := b.apply(Remove(), "In", "n"); e.Broken.Object != "Big" {
		t.Errorf("removing a field that Big needs breaks %q", e.Broken.Object)
	}
}

func TestADestinationKeepsItsMapAndLayout(t *testing.T) {
	b := newBench(t, "n,word\n1,one\n2,two\n", source, output+"In, map: [{to: id, field: n}, {to: name, field: word}], layout: [{name: name}, {name: id, type: integer}]")
	b.expect(b.apply(Sort(true), "Out", "id").Flow, "Out", "name,id | two,2 | one,1")
	b.expect(b.apply(Remove(), "Out", "id").Flow, "Out", "name | one | two")
	b.expect(b.apply(Rename("key"), "Out", "id").Flow, "Out", "name,key | one,1 | two,2")
}

func TestTheReadersOfACollectionFollow(t *testing.T) {
	b := newBench(t, `[{"n":1,"items":[{"a":10}]},{"n":2,"items":[{"a":20}]}]`, "name: In, kind: json-source, path: in.csv", output+"In/items")
	b.expect(b.apply(Filter(job.Cell{Text: "2"}, true), "In", "n").Flow, "Out", "a | 20")
}

func TestWhatCannotBeDoneIsRefused(t *testing.T) {
	b := newBench(t, "n,m\n1,2\n", source, "name: One, kind: select, from: In, fields: [n]")
	for _, c := range []struct {
		action            Action
		port, field, want string
	}{
		{Remove(), "One", "n", "only field"}, {Rename("m"), "In", "n", "that would break"},
		{Sort(true), "In/errors", "n", "errors"}, {Sort(true), "In", "gone", "no field"},
	} {
		if _, err := c.action.Apply(t.Context(), b.flow, b.options, dataflow.ParsePort(c.port), c.field); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s of %s at %s: %v", c.action.Name, c.field, c.port, err)
		}
	}
}

func TestAJoinIsFixedBehindItsMap(t *testing.T) {
	b := newBench(t, "a,b,n\nx, 0é,1\ne,e,2\n0e,e,3\n", source, `name: It, kind: join, from: {left: In, right: In}, keys: [{left: a, right: key}],
      map: [{to: a, field: a, port: left}, {to: key, field: b, port: right}, {to: m, field: n, port: right}]`)
	right := job.JoinSide{Input: "right", Fields: []string{"key"}}
	flow, first := CleanseKeys(b.flow, "It", right, []string{"outer-whitespace"})
	flow, second := CleanseKeys(flow, "It", right, []string{"accents"})
	if first != second {
		t.Errorf("there are both %s and %s", first, second)
	}
	repeated, port := RepeatedKeys(flow, "It", right, dataflow.Value{})
	b.expect(repeated, port.String(), "key,m | e,2 | e,3")
	flow, _ = DistinctKeys(flow, "It", right, dataflow.Value{})
	b.expect(b.parse(flow.Bytes()), "It", "a,key,m | e,e,2 | 0e,0e,1")
}

func TestEvenOutMakesUpNoSpelling(t *testing.T) {
	evenOut := func(names string, sets [][]profile.Value, want string) {
		t.Helper()
		b := newBench(t, "n,name\n"+names, source)
		b.expect(b.apply(EvenOut(profile.Profile{Spellings: sets}), "In", "name").Flow, "Cleanse", "n,name | "+want)
	}
	sets := [][]profile.Value{{{Text: "Brontë & Co", Records: 9}}, {{Text: "Webb LLP", Records: 2}, {Text: "WEBB  LLP", Records: 1}}}
	evenOut("1,Brontë & Co\n2,WEBB  LLP\n3,webb llp\n4,\n", sets, "1,Brontë & Co | 2,Webb LLP | 3,Webb LLP | 4,")
	for n := range mostListed - 1 {
		sets = append(sets, []profile.Value{{Text: fmt.Sprint("${A} plc ", n), Records: 2}, {Text: fmt.Sprint("${A} PLC ", n), Records: 1}})
	}
	evenOut("1,${A} PLC 198\n", sets, "1,${A} plc 198")
}
