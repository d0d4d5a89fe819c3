package sqlgen

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/format/delimited"
	"sluice/dataflow/plan"
)

// pieceSize is how many bytes of a file one task reads.
const pieceSize = 32 << 20

// CanName reports whether Spark takes an absolute path for just that file, as it is.
func CanName(path string) bool {
	packed := []string{".gz", ".gzip", ".bz2", ".deflate", ".lz4", ".snappy", ".zst", ".zstd", "._copying_"}
	return !strings.ContainsAny(filepath.ToSlash(path), `*?[]{}\:%`) && !strings.ContainsAny(filepath.Base(path)[:1], "._") && !slices.Contains(packed, strings.ToLower(filepath.Ext(path)))
}

func textFile(path string) string {
	return "text.`file://" + strings.ReplaceAll(filepath.ToSlash(path), "`", "``") + "`"
}

// Pieces is a query for the pieces of a file, in order: the number, the lines, and the size and the time of change of the whole file.
func Pieces(path string) string {
	return fmt.Sprintf("SELECT _metadata.file_block_start div %d, count(*), max(_metadata.file_size), unix_seconds(max(_metadata.file_modification_time)) FROM %s GROUP BY 1 ORDER BY 1", pieceSize, textFile(path))
}

// A File is a delimited file that Spark reads.
type File struct {
	*delimited.Shared
	// Location is its absolute path.
	Location string
	// Number is the file's in origins.
	Number int
	// Starts has the number of lines before each piece, and then that of all.
	Starts []int64
	// The lines after Head and before Tail are those that Spark may vouch for.
	Head, Tail int64
}

// CanRead reports whether the formats of a layout have SQL.
func CanRead(layout column.Layout) bool {
	s := newSheet()
	for _, field := range layout {
		spelling, err := column.NewSpelling(field.Type.Kind, field.Format)
		if s.convert(value{sql: "c", Type: column.Text.Type()}, column.Conversion{To: field.Type, Spelling: spelling}); err != nil || field.Type.Kind.IsNested() {
			return false
		}
	}
	return s.gap == ""
}

// LineShape is that of the doubtful records of a segment that starts at lines.
func LineShape() Shape { return Shape{[]column.Type{column.Binary.Type()}, []int{0}} }

// NewLineSegment starts at the lines of files that are spelled alike, which become the records of a scan's port.
func NewLineSegment(port plan.Port, files []File, names []string) *Segment {
	lines := list(files, " UNION ALL ", func(f File) string {
		line := fmt.Sprintf("array(%s)[CAST(_metadata.file_block_start div %d AS INT)] + (monotonically_increasing_id() & %dL) + 1",
			list(f.Starts, ", ", func(n int64) string { return fmt.Sprint(n, "L") }), pieceSize, 1<<33-1)
		return fmt.Sprintf("SELECT line + %dL AS o, line + %[1]dL AS g, %s AS m, value, CAST(value AS BINARY) AS c0, line <= %d OR line >= %d AS edge FROM (SELECT value, %s AS line FROM %s)",
			column.NewOrigin(f.Number, 0), noMarks, f.Head, f.Tail, line, textFile(f.Location))
	})
	s := NewSegment(port, Relation{Query: lines, Shape: LineShape(), InOrder: true}, names)
	f, at := files[0], s.ports[port]
	cell := s.cells(f.Shared)
	at.columns = nil
	for i, field := range f.Layout {
		spelling, _ := column.NewSpelling(field.Type.Kind, field.Format)
		v := s.convert(s.tidy(cell(f.Columns[i]), f.Shared), column.Conversion{To: field.Type, Spelling: spelling})
		at.columns, s.doubts = append(at.columns, func() string { return v.sql }), append(s.doubts, v.doubt)
	}
	for _, c := range f.Unnamed {
		s.doubts = append(s.doubts, cell(c)+" IS NOT NULL")
	}
	if f.Heading != "" {
		s.doubts = append(s.doubts, cell(f.HeadingColumn)+" = "+text(f.Heading))
	}
	return s
}

// cells splits each line. It vouches for valid text with the right number of cells, of which one has a value.
func (s *Segment) cells(f *delimited.Shared) func(c int) string {
	separator, quote := text(f.Separator), text(f.Quote)
	split, quoted := fmt.Sprintf("split(value, %s, -1)", text(escaped(f.Separator))), "false"
	if f.Quote != "" {
		pattern := strings.NewReplacer(`"`, escaped(f.Quote), ",", escaped(f.Separator)).Replace(`("[^"]*+(?:""[^"]*+)*+"|[^",][^,]*+|),`)
		quoted = s.let("contains(value, %s)", quote)
		split = fmt.Sprintf("IF(%s, regexp_extract_all(value || %s, %s, 1), %s)", quoted, separator, text(`\G`+pattern), split)
	}
	parts := s.let("%s", split)
	s.doubts = append(s.doubts, "edge", "NOT is_valid_utf8(value)", fmt.Sprintf("size(%s) <> %d", parts, f.Width), isBlank("value", f.Separator+f.Quote),
		fmt.Sprintf("%s AND octet_length(array_join(%s, %s)) <> octet_length(value)", quoted, parts, separator), "octet_length(value) > 1000000")
	return func(c int) string {
		raw := s.let("get(%s, %d)", parts, c)
		if f.Quote == "" {
			return s.let("IF(%s = '', NULL, %[1]s)", raw)
		}
		return s.let("CASE WHEN %s = '' THEN NULL WHEN startswith(%[1]s, %[2]s) THEN replace(substr(%[1]s, 2, length(%[1]s) - 2), %[3]s, %[2]s) ELSE %[1]s END", raw, quote, text(f.Quote+f.Quote))
	}
}

// isBlank is true of a line of nothing but spaces, tabs and some other characters. Most lines show by their first that they are not.
func isBlank(line, others string) string {
	return fmt.Sprintf("(contains(%s, left(%s, 1)) AND %s)", text(" \t"+others), line, matches(line, `[ \t`+escaped(others)+`]*+`))
}

// tidy applies Trim and NullWords to cells that have no whitespace but spaces at their ends.
func (s *Segment) tidy(cell string, f *delimited.Shared) value {
	v := value{sql: cell, Type: column.Text.Type()}
	if !f.Trim && len(f.NullWords) == 0 {
		return v
	}
	word := s.let("trim(%s)", cell)
	v.doubt = s.let("%s RLIKE %s", word, text(`\A[`+spaces+`]|[`+spaces+`]\z`))
	isNull := "false" + list(f.NullWords, "", func(null string) string { return " OR " + word + " = " + text(null) })
	if f.Trim {
		isNull, cell = fmt.Sprintf("%s OR %s = '' AND %s <> ''", isNull, word, cell), word
	}
	v.sql = s.let("IF(%s, NULL, %s)", isNull, cell)
	return v
}

// Lines is a statement that writes a delimited target's records, without a header, as the parts in a folder.
// It is empty where Spark cannot spell them alike.
func Lines(t delimited.Target, columns []int, in Relation, folder string) string {
	separator := cmp.Or(t.Delimiter, ",")
	if t.Append || t.NoHeader || t.NullWord != "" || t.Encoding != "" && t.Encoding != "utf-8" || t.Quote != "" && t.Quote != `"` || t.LineEnd == "\r" ||
		len(separator) > 1 || !strings.Contains(",;|\t", separator) || hasKind(t.Layout, column.Float, column.Binary) {
		return ""
	}
	s := newSheet()
	var cells []string
	mayBeBlank := len(columns) > 1
	for i, c := range columns {
		v := in.value(c)
		cell := s.let("%s", s.spell(v, t.Layout[i].Format))
		if v.Kind == column.Text || t.Layout[i].Format != "" {
			special := list([]string{separator, `"`, "\n", "\r"}, "", func(r string) string { return " OR contains(" + cell + ", " + text(r) + ")" })
			cell = s.let(`IF(%s = ''%s, '"' || replace(%[1]s, '"', '""') || '"', %[1]s)`, cell, special)
		}
		cells = append(cells, cell)
	}
	join := func(format string) string {
		return "concat_ws(" + text(separator) + ", " + list(cells, ", ", func(cell string) string { return "coalesce(" + fmt.Sprintf(format, cell) + ", '')" }) + ")"
	}
	line := s.let("%s", join("%s"))
	if mayBeBlank { // spaces alone would read back as a blank line
		line = fmt.Sprintf("IF(%s, %s, %s)", isBlank(line, separator), join(`'"' || %s || '"'`), line)
	}
	if t.LineEnd == "\r\n" {
		line += " || " + text("\r")
	}
	if in.Query = s.query("o, "+line+" AS line", in.Query); s.gap != "" {
		return ""
	}
	return fmt.Sprintf("INSERT OVERWRITE DIRECTORY USING text OPTIONS (path %s, compression 'none') %s", "'file://"+strings.ReplaceAll(filepath.ToSlash(folder), "'", `\'`)+"'", in.inOrder("line"))
}
