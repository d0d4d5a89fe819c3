package sqlgen

// This file has what the formats with a line for each record share.

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/delimited"
	"sluice/dataflow/format/json"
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

// A File is one that Spark reads line by line.
type File struct {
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

// NewLineSegment starts at the lines of files that are spelled alike, which ReadDelimited or ReadJSON makes the records of a scan's port.
func NewLineSegment(port plan.Port, files []File, names []string) *Segment {
	lines := list(files, " UNION ALL ", func(f File) string {
		line := fmt.Sprintf("array(%s)[CAST(_metadata.file_block_start div %d AS INT)] + (monotonically_increasing_id() & %dL) + 1",
			list(f.Starts, ", ", func(n int64) string { return fmt.Sprint(n, "L") }), pieceSize, 1<<33-1)
		return fmt.Sprintf("SELECT line + %dL AS o, line + %[1]dL AS g, %s AS m, value, CAST(value AS BINARY) AS c0, line <= %d OR line >= %d AS edge FROM (SELECT value, %s AS line FROM %s)",
			column.NewOrigin(f.Number, 0), noMarks, f.Head, f.Tail, line, textFile(f.Location))
	})
	s := NewSegment(port, Relation{Query: lines, Shape: LineShape(), InOrder: true}, names)
	s.scanned, s.doubts = s.ports[port], []string{"edge", "NOT is_valid_utf8(value)", "octet_length(value) > 1000000"}
	return s
}

// fields converts the text of each field. All are checked, whether or not they are read.
func (s *Segment) fields(layout column.Layout, cell func(field int) value) {
	s.scanned.columns = nil
	for i, field := range layout {
		spelling, _ := column.NewSpelling(field.Type.Kind, field.Format)
		v := s.convert(cell(i), column.Conversion{To: field.Type, Spelling: spelling})
		s.scanned.columns, s.doubts = append(s.scanned.columns, func() string { return v.sql }), append(s.doubts, v.doubt)
	}
}

// Lines is a statement that writes a target's records, without any header, as the parts in a folder.
// It is empty where Spark cannot spell them alike.
func Lines(target format.Target, columns []int, in Relation, folder string) string {
	s, line := newSheet(), ""
	switch t := target.(type) {
	case delimited.Target:
		line = s.rows(t, columns, in.Shape)
	case json.Target:
		line = s.objects(t, columns, in.Shape)
	}
	if line == "" || s.gap != "" || slices.ContainsFunc(columns, func(c int) bool { return in.Types[c].Kind == column.Float || in.Types[c].Kind == column.Binary }) {
		return ""
	}
	in.Query = s.query("o, "+line+" AS line", in.Query)
	return fmt.Sprintf("INSERT OVERWRITE DIRECTORY USING text OPTIONS (path %s, compression 'none') %s", "'file://"+strings.ReplaceAll(filepath.ToSlash(folder), "'", `\'`)+"'", in.inOrder("line"))
}
