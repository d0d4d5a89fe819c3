package column

// A Batch is some records, column by column.
type Batch struct {
	Len int
	// Columns follows the layout. A column that nothing will read may be nil.
	Columns []*Vector
	// Origins tells where each record was read; see Origin. Nil if none was.
	Origins *Vector
	// Marks holds each record's messages; see Message. Nil if none has any.
	Marks *Vector
}

// An Origin is the file and line that a record came from. Zero is none.
type Origin int64

const lineBits = 40

// NewOrigin joins a file's number in its run and a line.
func NewOrigin(file int, line int64) Origin { return Origin(int64(file)<<lineBits | line) }

// File is the file's number in its run.
func (o Origin) File() int { return int(o >> lineBits) }

// Line counts from 1.
func (o Origin) Line() int64 { return int64(o) & (1<<lineBits - 1) }

// Origin returns where record i came from.
func (b *Batch) Origin(i int) Origin {
	if b.Origins == nil {
		return 0
	}
	return Origin(b.Origins.Values[i])
}

// Messages returns the messages of record i.
func (b *Batch) Messages(i int) []Message {
	if b.Marks == nil {
		return nil
	}
	return decodeMessages(b.Marks.Text(i))
}

// Fail hears that the value in a row could not be read or computed, with the
// original text and the cause as a clause: `"2.75" is not an integer`.
// Whoever calls it also makes the value null.
type Fail func(row int, text, cause string)
