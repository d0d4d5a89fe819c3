package connect

import (
	"errors"
	"fmt"
	"slices"
)

// A Shelf is where a flow's connections are looked up.
type Shelf struct {
	// Overrides has addresses, or other names, for this run. They come before any book.
	Overrides map[string]string
	// Folders have the books, the flow's own first. The user's comes after them.
	Folders []string
}

// Books reads them in their order.
func (s Shelf) Books() (books []Book, err error) {
	folders := s.Folders
	if user, err := UserFolder(); err == nil {
		folders = append(slices.Clip(folders), user)
	}
	for _, folder := range folders {
		book, err := OpenBook(folder)
		if err != nil {
			return nil, err
		}
		books = append(books, book)
	}
	return books, nil
}

// An Entry is a named connection in its book. With Err it has little but its name.
type Entry struct {
	Connection
	Book Book
	Err  error
	// Own says that the book is the user's, and Shadowed that an earlier one has the name too.
	Own, Shadowed bool
}

// Entries lists those of all books, in the books' order.
func (s Shelf) Entries() (entries []Entry, err error) {
	books, err := s.Books()
	seen := map[string]bool{}
	for i, book := range books {
		for _, name := range book.Names() {
			c, err := book.Find(name)
			entries, seen[name] = append(entries, Entry{c, book, err, i == len(s.Folders), seen[name]}), true
		}
	}
	return entries, err
}

// Names lists the connections of a family, or for "" all.
func (s Shelf) Names(family Family) (names []string) {
	books, _ := s.Books() // Find tells of a fault
	for _, book := range append(books, Book{Addresses: s.Overrides}) {
		for _, name := range book.Names() {
			if c, _ := s.Find(name); family == "" || c.Family == family {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// ErrUnknown says that no book has a name.
var ErrUnknown = errors.New("there is no such connection")

// Find returns the connection that a flow means by a name or an address.
func (s Shelf) Find(text string) (Connection, error) {
	name, folder := "", "."
	if override, given := s.Overrides[text]; given {
		name, text = text, override
	} else if len(s.Folders) > 0 {
		folder = s.Folders[0]
	}
	if IsAddress(text) {
		c, err := Parse(text)
		c.Name = name
		return c.In(folder), err
	}
	books, err := s.Books()
	for _, book := range books {
		if _, has := book.Addresses[text]; has {
			return book.Find(text)
		}
	}
	if err == nil {
		err = fmt.Errorf("%w as %q", ErrUnknown, text)
	}
	return Connection{}, err
}
