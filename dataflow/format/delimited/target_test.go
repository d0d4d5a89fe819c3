package delimited

import (
	"testing"

	"sluice/dataflow/format/formattest"
)

func TestWriting(t *testing.T) {
	for _, c := range []struct {
		name, layout, old string
		target            Target
		row               []string
		want, err         string
	}{
		{
			name: "plain", layout: "a, b, c, d:decimal(2), e:date, f:datetime, g:instant, h:float, i:boolean",
			row:  []string{"∅", "", ` =A1 "x"`, "1.5", "2024-01-31", "2024-01-31T08:05", "2024-01-31T09:05+01:00", "0.10", "yes"},
			want: "a,b,c,d,e,f,g,h,i\n,\"\",\" =A1 \"\"x\"\"\",1.50,2024-01-31,2024-01-31 08:05:00,2024-01-31T08:05:00Z,0.1,true\n",
		},
		{name: "only spaces", layout: "a, b", row: []string{" ", "∅"}, want: "a,b\n\" \",\n"},
		{name: "only spaces and no quote", layout: "a, b", target: Target{Dialect: Dialect{Quote: NoQuote}}, row: []string{" ", "∅"}, err: "only spaces"},
		{name: "spaces beside a value", layout: "a, b", row: []string{" ", " x"}, want: "a,b\n , x\n"},
		{name: "a space after the first separator", layout: "a, b", target: Target{NoHeader: true}, row: []string{"x", " y"}, want: "x,\" y\"\n"},
		{name: "formats", layout: "a:decimal(2):0,00, b:date:dd/MM/yyyy", row: []string{"1.5", "2024-01-31"}, want: "a,b\n\"1,50\",31/01/2024\n"},
		{name: "null word", layout: "a:integer, b, c", target: Target{NullWord: "NA", NoHeader: true}, row: []string{"∅", "NA", "∅"}, want: "NA,\"NA\",NA\n"},
		{name: "no quote", layout: "a, b", target: Target{Dialect: Dialect{Quote: NoQuote}}, row: []string{`"`, ""}, want: "a,b\n\",\n"},
		{name: "no quote where one is needed", layout: "a", target: Target{Dialect: Dialect{Quote: NoQuote}}, row: []string{"x,y"}, err: "quote: none"},
		{name: "encoding", layout: "a", target: Target{Dialect: Dialect{Encoding: "windows-1252"}}, row: []string{"€"}, want: "a\n\x80\n"},
		{name: "lacking character", layout: "a", target: Target{Dialect: Dialect{Encoding: "iso-8859-1"}}, row: []string{"é€"}, err: "no character '€'"},
		{name: "unknown encoding", layout: "a", target: Target{Dialect: Dialect{Encoding: "klingon"}}, err: "not an encoding"},
		{name: "replace", layout: "a", old: "old\n", row: []string{"1"}, want: "a\n1\n"},
		{name: "append to nothing", layout: "a", target: Target{Append: true}, row: []string{"1"}, want: "a\n1\n"},
		{name: "append and mend", layout: "a, b", old: "\xEF\xBB\xBFA,\"b\"\r\n1,2", target: Target{Append: true}, row: []string{"3", "4"}, want: "\xEF\xBB\xBFA,\"b\"\r\n1,2\r\n3,4\r\n"},
		{name: "append to UTF-16", layout: "a", old: "\xFF\xFEa\x00\n\x00", target: Target{Append: true}, row: []string{"1"}, want: "\xFF\xFEa\x00\n\x001\x00\n\x00"},
		{name: "append under another header", layout: "a, b", old: "b,a\n", target: Target{Append: true}, err: `header has "b", "a"`},
		{name: "append to other rows", layout: "a, b", old: "1;2\n", target: Target{Append: true, NoHeader: true}, err: "rows have 1"},
		{name: "append to another encoding", layout: "a", old: "a\ncaf\xE9\n", target: Target{Append: true}, err: "set encoding"},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.target.Layout = formattest.Layout(c.layout)
			got, err := formattest.Write(c.target, c.target.Layout, [][]string{c.row}, []byte(c.old))
			if formattest.Fails(t, err, c.err); string(got) != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
