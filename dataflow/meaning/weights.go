package meaning

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
)

// weights is an open safetensors file: the length of a JSON header, that header, and the tensors' bytes.
// It keeps its first error, so that a model is read without a check at each tensor.
type weights struct {
	file    *os.File
	data    *io.SectionReader
	tensors map[string]tensor
	err     error
}

type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

const floatSize = 4

func openWeights(path string) (*weights, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	w := &weights{file: file}
	var length int64
	info, err := file.Stat()
	if err != nil || binary.Read(file, binary.LittleEndian, &length) != nil || length > info.Size() ||
		json.NewDecoder(io.LimitReader(file, length)).Decode(&w.tensors) != nil {
		return nil, errors.Join(fmt.Errorf("%s is not a whole safetensors file", path), file.Close())
	}
	w.data = io.NewSectionReader(file, 8+length, info.Size()-8-length)
	return w, nil
}

// find returns the bytes of a tensor of 32-bit floats, which must have the given shape.
func (w *weights) find(name string, shape ...int) *io.SectionReader {
	t, size := w.tensors[name], float64(floatSize)
	for _, n := range shape {
		size *= float64(n)
	}
	switch start, end := t.Offsets[0], t.Offsets[1]; {
	case w.err != nil:
	case t.Type != "F32" || !slices.Equal(t.Shape, shape):
		w.err = fmt.Errorf("%s has no tensor %s of %v 32-bit floats", w.file.Name(), name, shape)
	case start < 0 || end > w.data.Size() || float64(end-start) != size:
		w.err = fmt.Errorf("%s is not a whole safetensors file", w.file.Name())
	default:
		return io.NewSectionReader(w.data, start, end-start)
	}
	return nil
}

// load reads a whole tensor.
func (w *weights) load(name string, shape ...int) []float32 {
	section := w.find(name, shape...)
	if section == nil {
		return nil
	}
	values := make([]float32, section.Size()/floatSize)
	w.err = readFloats(section, 0, values)
	return values
}

// readFloats fills values from a tensor, starting at the index first.
func readFloats(tensor io.ReaderAt, first int, values []float32) error {
	var buffer [4096 * floatSize]byte
	for part := range slices.Chunk(values, len(buffer)/floatSize) {
		if _, err := tensor.ReadAt(buffer[:len(part)*floatSize], int64(first)*floatSize); err != nil {
			return fmt.Errorf("cannot read the model: %w", err)
		}
		for i := range part {
			part[i] = math.Float32frombits(binary.LittleEndian.Uint32(buffer[i*floatSize:]))
		}
		first += len(part)
	}
	return nil
}
