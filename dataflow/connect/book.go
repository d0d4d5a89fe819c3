package connect

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"sluice/dataflow/staged"
)

// BookName is the file of a folder's named connections.
const BookName = "connections.yaml"

const bookVersion = 1

// A Book is a file of named connections.
type Book struct {
	Path      string            `yaml:"-"`
	Version   int               `yaml:"sluice"`
	Addresses map[string]string `yaml:"connections"`
}

// UserFolder has the book of the user's own connections, which every flow can use.
func UserFolder() (string, error) {
	folder, err := os.UserConfigDir()
	return filepath.Join(folder, "sluice"), err
}

// OpenBook reads a folder's book, which is empty if there is none.
func OpenBook(folder string) (Book, error) {
	book := Book{Path: filepath.Join(folder, BookName)}
	data, err := os.ReadFile(book.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return book, nil
	} else if err != nil {
		return book, err
	}
	return book.holding(data)
}

func (b Book) holding(data []byte) (Book, error) {
	book := Book{Path: b.Path}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(&book); book.Version > bookVersion {
		return book, fmt.Errorf("%s is of format version %d, and needs a newer Sluice", book.Path, book.Version)
	} else if err != nil && !errors.Is(err, io.EOF) { // the library's words may quote a password
		return book, fmt.Errorf(`%s cannot be read; it has the line "sluice: 1", then "connections:", and below that "  NAME: ADDRESS" for each`, book.Path)
	}
	return book, nil
}

// Names lists the book's connections.
func (b Book) Names() []string { return slices.Sorted(maps.Keys(b.Addresses)) }

// Find returns a connection that the book has, with its files' paths settled.
func (b Book) Find(name string) (Connection, error) {
	c, err := Parse(b.Addresses[name])
	if c.Name = name; err != nil {
		return c, fmt.Errorf("%s in %s: %w", name, b.Path, err)
	}
	return c.In(filepath.Dir(b.Path)), nil
}

// CheckName says why a text cannot name a connection.
func CheckName(name string) error {
	if name == "" || strings.ContainsAny(name, ":=/$") || name != strings.TrimSpace(name) {
		return errors.New("the name of a connection is not empty, and has none of : = / $")
	}
	return nil
}

// Put is the reverse of Find. Files within the book's folder get short paths, so that it can be moved as a whole.
func (b Book) Put(name string, c Connection) error {
	folder, _ := filepath.Abs(filepath.Dir(b.Path))
	return b.Set(name, c.WithFiles(func(path string) string {
		if within, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(within) {
			return filepath.ToSlash(within)
		}
		return path
	}).Address())
}

// Set gives a name an address in the book's file or, with an empty address, takes it out. Comments in the file are kept.
func (b Book) Set(name, address string) error {
	if _, err := Parse(address); address != "" && cmp.Or(CheckName(name), err) != nil {
		return cmp.Or(CheckName(name), err)
	} else if err := os.MkdirAll(filepath.Dir(b.Path), 0o700); err != nil {
		return err
	}
	return staged.Update(b.Path, func(old []byte) ([]byte, error) {
		if _, err := b.holding(old); err != nil { // it may have changed since
			return nil, err
		}
		return withAddress(old, name, address)
	})
}

func withAddress(data []byte, name, address string) ([]byte, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil || len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		var comments []byte // are all that OpenBook has let pass
		for line := range bytes.Lines(data) {
			if bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) {
				comments = fmt.Appendf(comments, "%s\n", bytes.TrimSpace(line))
			}
		}
		_ = yaml.Unmarshal(fmt.Appendf(comments, "sluice: %d\n", bookVersion), &document)
	}
	connections := entry(document.Content[0], "connections")
	connections.Kind, connections.Tag, connections.Style = yaml.MappingNode, "", 0
	if value := entry(connections, name); address != "" {
		value.SetString(address)
	} else {
		at := slices.Index(connections.Content, value)
		connections.Content = slices.Delete(connections.Content, at-1, at+1)
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(&document), encoder.Close())
	return out.Bytes(), err
}

// entry returns the value of a key in a mapping, and adds it if it is missing.
func entry(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	name, value := new(yaml.Node), new(yaml.Node)
	name.SetString(key)
	mapping.Content = append(mapping.Content, name, value)
	return value
}
