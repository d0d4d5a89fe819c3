package format

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/segmentio/asm/ascii"

	"sluice/dataflow/column"
)

// MaxRecord is the most bytes that one record of a file may have.
const MaxRecord = 64 << 20

// MaxBlockText is the most text that one block may come to, where many cells can refer to one value.
const MaxBlockText = 512 << 20

// Slack is the room to leave behind a block's text, for kernels that read whole words.
const Slack = 2 * column.Slack

// A Text reads a file as UTF-8, after any byte order mark. Where the bytes do
// not fit the encoding it gives invalid UTF-8, which its reader must look for.
type Text struct {
	*Content
	Charset Charset
	// Warnings say which encoding was proposed. Where the first bytes are ASCII that is
	// settled at the first one that is not, so any Fill may add one.
	Warnings []column.Message
	// Ended says that nothing is left to read.
	Ended bool

	decoded io.Reader
	file    File
	late    bool   // no encoding was named, and all so far is ASCII
	recent  []byte // the last ASCII, which has the start of the word that the next letter is in
}

// Fill reads until data has that size, or the file ends.
func (t *Text) Fill(data []byte, size int) ([]byte, error) {
	for !t.Ended && len(data) < size {
		step := min(size-len(data), max(int(min(t.size, MaxRecord)), len(data))+Slack) // a small file needs little room
		data = slices.Grow(data, step+Slack)
		n, err := io.ReadFull(t, data[len(data):len(data)+step])
		if t.Ended = err == io.EOF || err == io.ErrUnexpectedEOF; !t.Ended && err != nil { //nolint:errorlint // a wrapped EOF is a damaged file
			return nil, t.file.ReadError(err)
		}
		data = data[:len(data)+n]
	}
	return data, nil
}

// Passed is the share of the file that has been handed on, while some of what was read is pending.
func (t *Text) Passed(pending []byte) float64 {
	if t.Ended && len(pending) == 0 {
		return 1
	}
	return min(t.Progress(), 0.999)
}

func (t *Text) Read(data []byte) (int, error) {
	n, err := t.decoded.Read(data)
	if !t.late {
		return n, err
	} else if ascii.Valid(data[:n]) {
		t.remember(data[:n])
		return n, err
	}
	at := slices.IndexFunc(data[:n], func(c byte) bool { return c >= utf8.RuneSelf })
	rest := bufio.NewReaderSize(io.MultiReader(bytes.NewReader(slices.Clone(data[at:n])), t.Content), SampleSize)
	start, _ := rest.Peek(SampleSize) // an error comes again when it is read
	t.remember(data[:at])
	charset, guessed, err := SettleCharset("", append(t.recent, start...))
	if t.late = false; err != nil {
		return at, t.file.Errorf(0, "%v", err)
	}
	t.use(charset, guessed, rest)
	return at, nil
}

func (t *Text) remember(text []byte) {
	const enough = 256
	t.recent = append(t.recent, text[max(len(text)-enough, 0):]...)
	t.recent = slices.Delete(t.recent, 0, max(len(t.recent)-enough, 0))
}

func (t *Text) use(charset Charset, guessed bool, from io.Reader) {
	if t.decoded, t.Charset = charset.Decode(from), charset; guessed {
		t.Warnings = append(t.Warnings, t.file.Warningf(0, "the text is not UTF-8, and is read as %s; if letters look wrong, set encoding", charset.Name))
	}
}

// signatures are the first bytes of files that are no text.
var signatures = []struct{ start, what string }{
	{"PK\x03\x04", "a workbook or a zip archive"}, {"\xD0\xCF\x11\xE0", "a workbook or another Office document"},
	{"PAR1\x15", "a Parquet file"}, {"%PDF-", "a PDF document"}, {"\x1F\x8B", "a gzip archive"}, {"7z\xBC\xAF", "a 7z archive"}, {"Rar!\x1A", "a RAR archive"},
	{"\x28\xB5\x2F\xFD", "a zstd archive"}, {"\xFD7zXZ", "an xz archive"}, {"BZh91AY", "a bzip2 archive"}, {"SQLite format 3\x00", "an SQLite database"},
	{"\x89PNG", "a picture"}, {"\xFF\xD8\xFF", "a picture"}, {"\xFF\xFE\x00\x00", "UTF-32"},
}

// Recognize names a kind of file other than text by its first bytes, or returns "".
func Recognize(start []byte) string {
	for _, signature := range signatures {
		if bytes.HasPrefix(start, []byte(signature.start)) {
			return signature.what
		}
	}
	return ""
}

// OpenText reads the file in an encoding, which is settled from its first bytes if
// that is empty. as names what it should be, such as "delimited text".
func (f File) OpenText(encoding, as string) (*Text, error) {
	content, err := f.Open()
	if err != nil {
		return nil, err
	}
	text, err := f.Decode(content, encoding, as)
	if err != nil {
		content.Close()
	}
	return text, err
}

// Decode is OpenText for a content that has only been peeked at.
func (f File) Decode(content *Content, encoding, as string) (*Text, error) {
	start, err := content.Peek(SampleSize)
	if err != nil && len(start) == 0 && err != io.EOF && err != bufio.ErrBufferFull { //nolint:errorlint // a wrapped EOF is a damaged file
		return nil, err
	} else if what := Recognize(start); what != "" {
		return nil, f.Errorf(0, "this is %s, which cannot be read as %s", what, as)
	}
	charset, guessed, err := SettleCharset(encoding, start)
	if err != nil {
		return nil, f.Errorf(0, "%v", err)
	}
	t := &Text{Content: content, file: f, late: encoding == "" && !guessed && ascii.Valid(start)}
	_, _ = content.Discard(len(charset.Mark)) // they were peeked at
	t.use(charset, guessed, content)
	return t, nil
}

// Invalid is the error of a line with bytes that do not fit the encoding.
func (t *Text) Invalid(line int64) error {
	return t.file.Errorf(line, "the text is not %s; set encoding to the one that the file was saved in, such as windows-1252", t.Charset.Name)
}
