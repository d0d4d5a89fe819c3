package spark_test

// Only Spark has the key to the bucket of these tests. They look into it through the store's own interface.

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"sluice/dataflow/connect/servertest"
	"sluice/dataflow/job"
)

// A bucket is a new folder in the store.
type bucket struct {
	*testing.T
	address, files string
}

func newBucket(t *testing.T) bucket {
	folder := fmt.Sprint("/", time.Now().UnixNano(), "/")
	return bucket{t, servertest.Address(t, "STORE") + folder, servertest.Address(t, "STORE_FILES") + folder}
}

func (b bucket) request(method, name, body string) string {
	request, err := http.NewRequestWithContext(b.Context(), method, b.files+name, strings.NewReader(body))
	must(b.T, err)
	request.Header.Set("Accept", "application/json")
	response, err := http.DefaultClient.Do(request)
	must(b.T, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	must(b.T, err)
	return string(data)
}

// contents has that of each file below a folder, by name, other than those that mark success.
func (b bucket) contents(folder string) (all []string) {
	var listing struct {
		Entries []struct {
			FullPath string
			Mode     uint32
		}
	}
	_ = json.Unmarshal([]byte(b.request(http.MethodGet, folder, "")), &listing) // a folder that is not there has none
	for _, entry := range listing.Entries {
		if name := path.Base(entry.FullPath); entry.Mode>>31 == 1 {
			all = append(all, b.contents(folder+name+"/")...)
		} else if name != "_SUCCESS" {
			all = append(all, b.request(http.MethodGet, folder+name, ""))
		}
	}
	return all
}

// run runs a flow in which @ stands for the bucket's address. It fails the test unless the error has a cause, which may be none.
func (b bucket) run(flow, cause string, pairs ...string) outcome {
	b.Helper()
	o := runFlow(b.Context(), b.T, files(b.T, strings.ReplaceAll(flow, "@", b.address), pairs...)(b.TempDir()), cluster(b.T))
	if (o.Report.Status == job.Succeeded) != (cause == "") || !strings.Contains(o.Report.Error, cause) {
		b.Fatalf("the run ended with %q, want %q", o.Report.Error, cause)
	}
	return o
}

// copied is what this machine makes of some orders.
func copied(t *testing.T, orders string) string {
	return strings.Join(runFlow(t.Context(), t, files(t, source+"}\n"+to("In"), "in.csv", orders)(t.TempDir()), nil).Files["/out0.csv"], "\n")
}

var fromStore = strings.Replace(source, "in.csv", "'@in.csv'", 1) + "}\n"

func TestSparkReplacesAResultWholeOrNotAtAll(t *testing.T) {
	b, copying := newBucket(t), fromStore+"- {name: Out, kind: delimited-destination, from: In, path: '@out'}\n"
	want := ""
	for _, c := range []struct{ data, cause string }{{orders(), ""}, {orders(badRows...), `in.csv line 301, field id: "2.75"`}, {orders(rareRows[0]), ""}} {
		b.request(http.MethodPut, "in.csv", c.data)
		if b.run(copying, c.cause); c.cause == "" {
			want = copied(t, c.data)
		}
		if got := b.contents("out/"); len(got) != 1 || got[0] != want || len(b.contents("")) != 2 {
			t.Fatalf("after %q the result has %d parts and the bucket %d files: %.200q", c.cause, len(got), len(b.contents("")), got)
		}
	}
	if testing.Short() {
		return
	}
	b.request(http.MethodPut, "in.csv", orders())
	b.run(copying+"- {name: Unfit, kind: delimited-destination, from: In, path: here.csv, encoding: windows-1251}\n", "Unfit")
	b.request(http.MethodPut, "mine/notes.txt", "keep")
	b.run(strings.Replace(copying, "@out", "@mine", 1), "which would replace "+b.address+"mine/notes.txt")
	b.run(strings.Replace(copying, "@out", "@in.csv", 1), "which would replace "+b.address+"in.csv")
	b.run(strings.Replace(copying, "@in.csv", "@out/*", 1), "but for those that the flow writes")
	b.run("- {name: In, kind: delimited-source, path: '@mine/notes.txt'}\n"+strings.Replace(toFolder, "@out", "@mine", 1), "replacing a folder from which In reads")
	b.run(strings.Replace(copying, "@in.csv", "@none.csv", 1), "there is no such file")
	if got := b.contents(""); len(got) != 3 || got[1] != "keep" || got[2] != want {
		t.Errorf("the bucket has %.40q", got)
	}
}

// Each file is too large to be fetched.
func TestSparkReadsAndWritesLargeFilesInAStore(t *testing.T) {
	b := newBucket(t)
	slow(t)
	var data strings.Builder
	data.WriteString("id,name,day,price,customer\n")
	for i := range uint64(200_000) { // two pieces
		fmt.Fprintf(&data, "%d,\"%x, %x %x %x\",2024-02-%02d,%d.50,\n", i, i*0x9E3779B97F4A7C15, i*0xC2B2AE3D27D4EB4F, i*0xD6E8FEB86659FD93, i*0xA0761D6478BD642F, 1+i%29, i)
	}
	b.request(http.MethodPut, "in.csv", data.String())
	b.run("- {name: In, kind: delimited-source, path: '@in.csv'}\n"+to("In"), "needs a layout")
	b.run(fromStore+"- {name: P, kind: parquet-destination, from: In, path: '@table', compression: none}\n- {name: J, kind: json-destination, from: In, path: '@lines.jsonl'}\n", "")
	b.run("- {name: In, kind: parquet-source, path: '@table/*'}\n- {name: Out, kind: delimited-destination, from: In, path: '@out'}\n", "")
	header, want, _ := strings.Cut(data.String(), "\n")
	parts, got := b.contents("out/"), ""
	for _, part := range parts {
		got += strings.Replace("\n"+part, "\n"+header+"\n", "", 1)
	}
	if got != want || len(parts) < 2 {
		t.Errorf("%d parts have %d bytes of records, want %d", len(parts), len(got), len(want))
	}
	o := b.run("- {name: In, kind: json-source, path: '@lines.jsonl/*', "+layout+"}\n"+to("In"), "")
	if strings.Join(o.Files["/out0.csv"], "\n") != data.String() {
		t.Error("the records changed on their way through JSON Lines")
	}
}

// The file is too large to be fetched, so nothing but Spark can have read it.
func TestSparkReadsNestedParquetInAStore(t *testing.T) {
	b := newBucket(t)
	slow(t)
	var data strings.Builder
	for i := range uint64(30_000) {
		fmt.Fprintf(&data, `{"who":{"since":"2024-02-%02d","note":"%0300x"},"lines":[{"price":%d.50},{"price":null}],"tags":["a",null]}`+"\n", 1+i%29, i*0x9E3779B97F4A7C15, i)
	}
	flow := "- {name: In, kind: json-source, path: in.jsonl}\n- {name: Out, kind: parquet-destination, from: In, path: in.parquet, compression: none}\n"
	file := strings.Join(runFlow(t.Context(), t, files(t, flow, "in.jsonl", data.String())(t.TempDir()), nil).Files["/in.parquet"], "\n")
	b.request(http.MethodPut, "in.parquet", file)
	o := b.run("- {name: In, kind: parquet-source, path: '@in.parquet'}\n- {name: Out, kind: json-destination, from: In, path: out.jsonl}\n", "")
	if got := strings.Join(o.Files["/out.jsonl"], "\n"); got != data.String() || len(file) <= 8<<20 {
		t.Errorf("a file of %d bytes gives %.500s", len(file), got)
	}
}

// This machine reads what Spark wrote, on the drive that they share.
func TestSparkWritesParquet(t *testing.T) {
	c, folder := cluster(t), t.TempDir()
	const records = `{"id":1,"f":0.25,"t":"0001-01-01 08:00:00.5","i":"2024-01-31T08:00:00Z","who":{"since":"1582-10-10","ok":true},"lines":[{"price":1.50}],"tags":["a"],"third":0.333333333333}` + "\n" +
		`{"id":2,"f":null,"t":null,"i":null,"who":null,"lines":[],"tags":null,"third":0.666666666667}` + "\n"
	flow := "- {name: In, kind: json-source, path: in.jsonl}\n- {name: E, kind: expression, from: In, fields: [{name: f, expression: ToFloat(f)}, {name: third, expression: 'Round(id / 3, 12)'}]}\n" +
		"- {name: Out, kind: parquet-destination, from: E, path: 'file://" + folder + "/table'}\n"
	if o := runFlow(t.Context(), t, files(t, flow, "in.jsonl", records)(folder), c); o.Report.Status != job.Succeeded {
		t.Fatal(o.Report.Error)
	}
	o := runFlow(t.Context(), t, files(t, "- {name: In, kind: parquet-source, path: table/*.parquet}\n- {name: Out, kind: json-destination, from: In, path: out.jsonl}\n")(folder), nil)
	if got := strings.Join(o.Files["/out.jsonl"], "\n"); got != records {
		t.Errorf("got\n%swant\n%s%s", got, records, o.Report.Error)
	}
	o = runFlow(t.Context(), t, files(t, strings.Replace(flow, "Round(id / 3, 12)", "id / 3", 1))(folder), c)
	if !strings.Contains(o.Report.Error, "a decimal that has no scale") {
		t.Errorf("the run ended with %q", o.Report.Error)
	}
}

// Spark does not show the note that tells such a column from one of 18 places.
func TestSparkAsksForTheScaleOfALargeFile(t *testing.T) {
	b := newBucket(t)
	slow(t)
	var data strings.Builder
	data.WriteString("n,note\n")
	for i := range 9000 {
		fmt.Fprintf(&data, "7,x%01000d\n", i)
	}
	flow := "- {name: In, kind: delimited-source, path: in.csv}\n- {name: E, kind: expression, from: In, fields: [{name: n, expression: n / 2}]}\n" +
		"- {name: Out, kind: parquet-destination, from: E, path: in.parquet, compression: none}\n"
	b.request(http.MethodPut, "in.parquet", strings.Join(runFlow(t.Context(), t, files(t, flow, "in.csv", data.String())(t.TempDir()), nil).Files["/in.parquet"], "\n"))
	b.run("- {name: In, kind: parquet-source, path: '@in.parquet'}\n"+to("In"), "a decimal needs its scale in the layout")
	o := b.run("- {name: In, kind: parquet-source, path: '@in.parquet', layout: [{name: n, type: decimal, scale: 18}]}\n"+to("In"), "")
	if got := o.Files["/out0.csv"][1]; got != "3.500000000000000000" {
		t.Errorf("got %s", got)
	}
}

func TestSparkNamesWhatItCannotRead(t *testing.T) {
	b := newBucket(t)
	slow(t)
	rows := strings.Repeat("1,"+strings.Repeat("x", 1000)+",2024-01-01,1,1\n", 4500)
	b.request(http.MethodPut, "in.csv", "id,name,day,price,customer\n"+rows+"2,\"two\nlines\",2024-01-01,1,1\n"+rows)
	b.run(fromStore+to("In"), "Spark cannot read in.csv by itself, as line 4502 is no whole record")
}

func TestOnlySparkTakesItsAddresses(t *testing.T) {
	for _, flow := range []string{fromStore + to("In"), source + "}\n" + to("In") + "- {name: Out, kind: parquet-destination, from: In, path: '@out'}\n"} {
		path := files(t, strings.ReplaceAll(flow, "@", "s3a://bucket/"), "in.csv", orders(), "out0.csv", "old")(t.TempDir())
		requireFailure(t, runFlow(t.Context(), t, path, nil), "only Spark reads and writes at such an address")
	}
}
