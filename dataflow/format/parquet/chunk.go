package parquet

// This file writes pages from whole columns, with the library's encoders. Its own
// writer takes one value at a time, which costs several times as much.

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/zeebo/xxh3"
)

// A run is some of a leaf's entries: their levels, and those of their values that are not null.
type run struct {
	definitions, repetitions []byte
	plain                    []byte // as Parquet's plain encoding has them, but a byte for each boolean
	values                   int
}

func (r *run) reset() { *r = run{r.definitions[:0], r.repetitions[:0], r.plain[:0], 0} }

// A chunk is one leaf's share of a row group.
type chunk struct {
	target *targetLeaf
	run
	// ends has where each page ends, the last one so far too.
	ends []pageEnd

	encoded                []byte
	meta                   format.ColumnMetaData
	page, levels, squeezed []byte
	dictionary             dictionary
}

type pageEnd struct{ entries, values, bytes int }

const pageBytes = 256 << 10

func (c *chunk) add(r *run) {
	c.definitions, c.repetitions = append(c.definitions, r.definitions...), append(c.repetitions, r.repetitions...)
	c.plain, c.values = append(c.plain, r.plain...), c.values+r.values
	if n := len(c.ends); n == 1 && c.ends[0].bytes < pageBytes || n > 1 && c.ends[n-1].bytes-c.ends[n-2].bytes < pageBytes {
		c.ends = c.ends[:n-1]
	}
	c.ends = append(c.ends, pageEnd{len(c.definitions), c.values, len(c.plain)})
}

// encode makes the pages and their description, whose offsets start at zero, and empties the chunk.
func (c *chunk) encode(codec compress.Codec) (err error) {
	c.encoded, c.meta = c.encoded[:0], format.ColumnMetaData{
		Type: c.target.physical, PathInSchema: c.target.path, Codec: codec.CompressionCodec(),
		Encoding: []format.Encoding{format.RLE, format.Plain}, NumValues: int64(len(c.definitions)), Statistics: c.statistics(),
	}
	values, d := format.Plain, &c.dictionary
	if c.target.physical == format.ByteArray && d.build(c.plain, c.values) {
		values, c.meta.Encoding = format.RLEDictionary, append(c.meta.Encoding, format.RLEDictionary)
		err = c.addPage(codec, d.plain, format.PageHeader{
			Type: format.DictionaryPage, DictionaryPageHeader: thrift.New(format.DictionaryPageHeader{NumValues: int32(len(d.starts)), Encoding: format.Plain}),
		})
		c.meta.DataPageOffset = int64(len(c.encoded))
	}
	for i, from := 0, (pageEnd{}); i < len(c.ends) && err == nil; i, from = i+1, c.ends[i] {
		if err = c.fillPage(from, c.ends[i], values); err == nil {
			err = c.addPage(codec, c.page, format.PageHeader{Type: format.DataPage, DataPageHeader: thrift.New(format.DataPageHeader{
				NumValues: int32(c.ends[i].entries - from.entries), Encoding: values, DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
				Statistics: format.Statistics{NullCount: int64(c.ends[i].entries - from.entries - c.ends[i].values + from.values)},
			})})
		}
	}
	c.meta.TotalCompressedSize, c.ends = int64(len(c.encoded)), c.ends[:0]
	c.reset()
	return err
}

// statistics let a reader pass over a row group. Whole numbers, dates and times get their range.
func (c *chunk) statistics() format.Statistics {
	s := format.Statistics{NullCount: int64(len(c.definitions) - c.values)}
	size := map[format.Type]int{format.Int32: 4, format.Int64: 8}[c.target.physical]
	if size == 0 || c.values == 0 {
		return s
	}
	number := func(at int) int64 {
		if size == 4 {
			return int64(int32(binary.LittleEndian.Uint32(c.plain[at:])))
		}
		return int64(binary.LittleEndian.Uint64(c.plain[at:]))
	}
	least, most := number(0), number(0)
	for at := size; at < len(c.plain); at += size {
		least, most = min(least, number(at)), max(most, number(at))
	}
	s.MinValue, s.MaxValue = binary.LittleEndian.AppendUint64(nil, uint64(least))[:size], binary.LittleEndian.AppendUint64(nil, uint64(most))[:size]
	return s
}

func (c *chunk) fillPage(from, to pageEnd, values format.Encoding) (err error) {
	c.page = c.page[:0]
	if c.target.repetition > 0 {
		if err := c.addLevels(c.repetitions[from.entries:to.entries], c.target.repetition); err != nil {
			return err
		}
	}
	if err := c.addLevels(c.definitions[from.entries:to.entries], c.target.definition); err != nil {
		return err
	}
	switch plain := c.plain[from.bytes:to.bytes]; {
	case values == format.RLEDictionary:
		c.levels, err = new(rle.DictionaryEncoding).EncodeInt32(c.levels, c.dictionary.indexes[from.values:to.values])
		c.page = append(c.page, c.levels...)
	case c.target.physical == format.Boolean:
		for eight := range slices.Chunk(plain, 8) {
			var packed byte
			for i, bit := range eight {
				packed |= bit << i
			}
			c.page = append(c.page, packed)
		}
	default:
		c.page = append(c.page, plain...)
	}
	return err
}

func (c *chunk) addLevels(levels []byte, most byte) (err error) {
	c.levels, err = (&rle.Encoding{BitWidth: bits.Len8(most)}).EncodeLevels(c.levels, levels)
	c.page = append(binary.LittleEndian.AppendUint32(c.page, uint32(len(c.levels))), c.levels...)
	return err
}

func (c *chunk) addPage(codec compress.Codec, page []byte, header format.PageHeader) (err error) {
	if c.squeezed, err = codec.Encode(c.squeezed[:0], page); err != nil {
		return err
	}
	header.UncompressedPageSize, header.CompressedPageSize = int32(len(page)), int32(len(c.squeezed))
	head, err := thrift.Marshal(new(thrift.CompactProtocol), &header)
	c.encoded, c.meta.TotalUncompressedSize = append(append(c.encoded, head...), c.squeezed...), c.meta.TotalUncompressedSize+int64(len(head)+len(page))
	return err
}

// A dictionary has each text of a chunk once, and the number of each value's.
type dictionary struct {
	plain   []byte
	starts  []int32
	indexes []int32
	slots   []uint16 // a number from 1, or none
}

const mostEntries = 1 << 13

// build reports false where too many of the values differ.
func (d *dictionary) build(plain []byte, count int) bool {
	d.plain, d.starts, d.indexes, d.slots = d.plain[:0], d.starts[:0], d.indexes[:0], append(d.slots[:0], make([]uint16, 4*mostEntries)...)
	for len(plain) > 0 {
		value := plain[:4+binary.LittleEndian.Uint32(plain)]
		slot := xxh3.Hash(value) % (4 * mostEntries)
		for d.slots[slot] != 0 && !bytes.HasPrefix(d.plain[d.starts[d.slots[slot]-1]:], value) {
			slot = (slot + 1) % (4 * mostEntries)
		}
		if d.slots[slot] == 0 {
			if len(d.starts) >= min(mostEntries, count/2) || len(d.plain) > 4*pageBytes {
				return false
			}
			d.starts, d.plain = append(d.starts, int32(len(d.plain))), append(d.plain, value...)
			d.slots[slot] = uint16(len(d.starts))
		}
		d.indexes, plain = append(d.indexes, int32(d.slots[slot]-1)), plain[len(value):]
	}
	return count > 0
}
