package template

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"sluice/dataflow/format/formattest"
)

func TestWriting(t *testing.T) {
	layout := formattest.Layout("a, n:decimal(1), day:date")
	rows := [][]string{{`O'Neil <"&\>`, "-1234.5", "2024-01-31"}, {"∅", "∅", "∅"}}
	for _, c := range []struct {
		target    Target
		want, err string
	}{
		{Target{Header: "from {{day:dd/MM/yyyy}}\n", Record: "{{#number}} {{ n : #,##0.00 }}", Footer: "{{#open}}{{#count}}}}", LineEnd: "\r\n"}, "from 31/01/2024\r\n1 -1,234.50\r\n2 \r\n{{2}}\r\n", ""},
		{Target{Record: `<p a="{{a}}">`, Escape: XML}, "<p a=\"O&#39;Neil &lt;&quot;&amp;\\&gt;\">\n<p a=\"\">\n", ""},
		{Target{Header: "[", Record: `[{{a}},{{n}},"on {{day}}"]`, Separator: ",", Footer: "]", Escape: JSON}, "[\n" + `["O'Neil <\"&\\>",-1234.5,"on 2024-01-31"],` + "\n" + `[null,null,"on "]` + "\n]\n", ""},
		{Target{Header: "-- it's ours", Record: `({{a}}, 0-{{n}}, 'x{{a}}')`, Escape: SQL}, "-- it's ours\n" + `('O''Neil <"&\>', 0- -1234.5 , 'xO''Neil <"&\>')` + "\n(NULL, 0-NULL, 'x')\n", ""},
		{Target{Record: `{{a}}`, Escape: MySQL}, `'O''Neil <"&\\>'` + "\nNULL\n", ""},
		{Target{Record: `-- {{a}}`, Escape: SQL}, "", "in a comment"},
		{Target{Record: `<p class={{a}}>`, Escape: HTML}, "", "would not stay text"},
		{Target{Header: "<script>", Record: `"{{a}}"`, Escape: HTML}, "", "would not stay text"},
		{Target{Record: `{{n}}<script>f({{n}}, "{{a}}")`, Escape: HTML}, "", "would not stay text"},
		{Target{Record: `{{n}}<p id="{{n}}" class={{a}}>`, Escape: HTML}, "", "would not stay text"},
		{Target{Record: `{{n}}<p onclick="f({{n}}, '{{a}}')">`, Escape: HTML}, "", "would not stay text"},
		{Target{Record: `{{n}} /* {{n}} {{a}}`, Escape: SQL}, "", "in a comment"},
		{Target{Record: `[{{n}},"{{n}} {{day}}"]`, Escape: JSON}, `[-1234.5,"-1234.5 2024-01-31"]` + "\n" + `[null," "]` + "\n", ""},
		{Target{Record: `{{b}}`}, "", `record: {{b}}: there is no such field`},
		{Target{Header: "{{#count}}", Record: "x"}, "", "only in the footer"},
	} {
		c.target.Layout = layout
		got, err := formattest.Write(c.target, layout, rows, nil)
		if formattest.Fails(t, err, c.err); string(got) != c.want {
			t.Errorf("%s: got %q, want %q", c.target.Record, got, c.want)
		}
	}
}

func TestCountsRunOverBatches(t *testing.T) {
	layout := formattest.Layout("a")
	for _, count := range []int{0, 20} {
		var rows [][]string
		want := "start\n"
		for i := range count {
			rows, want = append(rows, []string{"x"}), want+fmt.Sprint(i+1, " x\n")
		}
		got, err := formattest.Write(Target{Layout: layout, Header: "start", Record: "{{#number}} {{a}}", Footer: "{{#count}}"}, layout, rows, nil)
		if want += fmt.Sprintln(count); string(got) != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

// Whatever a value is, Go's own readers get it back; and no template panics.
func FuzzValuesStayText(f *testing.F) {
	f.Add("\"},\n</a>\\ & \t'")
	f.Add("{{a:}}{{#open}}'--")
	layout := formattest.Layout("a")
	f.Fuzz(func(t *testing.T, value string) {
		for _, escape := range []Escape{HTML, JSON, SQL} {
			_, _ = formattest.Write(Target{Layout: layout, Record: value, Escape: escape}, layout, [][]string{{"x"}}, nil)
		}
		if !utf8.ValidString(value) || value == formattest.Null || XML.refuse([]byte(value)) != "" {
			return
		}
		file, _ := formattest.Write(Target{Layout: layout, Record: `[{{a}}, "{{a}}"]`, Escape: JSON}, layout, [][]string{{value}}, nil)
		var list []string
		if err := json.Unmarshal(file, &list); err != nil || strings.Join(list, "|") != value+"|"+value {
			t.Errorf("%q reads as %q, %v", file, list, err)
		}
		file, _ = formattest.Write(Target{Layout: layout, Record: `<r a='{{a}}'>{{a}}</r>`, Escape: XML}, layout, [][]string{{value}}, nil)
		var element struct {
			A    string `xml:"a,attr"`
			Text string `xml:",chardata"`
		}
		if err := xml.Unmarshal(file, &element); err != nil || element.A != value || element.Text != value {
			t.Errorf("%q reads as %q, %v", file, element, err)
		}
	})
}
