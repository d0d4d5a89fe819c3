package component

import (
	"context"
	"slices"

	"sluice/dataflow/connect"
	"sluice/dataflow/connect/remote"
	"sluice/dataflow/format"
)

// This file finds the kind that reads a file.

// SourceFor returns the kind that reads a file: by its name or, where that says nothing, by its first bytes.
func SourceFor(path string) *Kind { return sourceOn(nil, path) }

func sourceOn(server format.Server, path string) *Kind {
	sources := slices.DeleteFunc(Kinds(), func(k *Kind) bool { return k.Group != Sources })
	files, _, _ := format.Selection{Path: path, Server: server}.List()
	files = append(files, format.File{Path: path})
	for _, rank := range []func(*Kind) []string{func(k *Kind) []string { return k.Extensions[:min(len(k.Extensions), 1)] }, func(k *Kind) []string { return k.Extensions }} {
		for _, file := range files {
			for _, kind := range sources {
				if !kind.NeedsSettings && slices.Contains(rank(kind), file.Extension()) {
					return kind
				}
			}
		}
	}
	if content, err := files[0].Open(); err == nil {
		defer content.Close()
		start, _ := content.Peek(format.SampleSize)
		for _, kind := range sources {
			if kind.Starts != nil && kind.Starts().Match(start) {
				return kind
			}
		}
	}
	return Find("delimited-source")
}

// SourceAt is SourceFor for a path that may be on a server. It asks for no trust.
func SourceAt(ctx context.Context, shelf connect.Shelf, path string) *Kind {
	if !format.IsRemote(path) {
		return SourceFor(path)
	}
	c, err := remote.Find(shelf, path)
	if err != nil { // the check tells of that
		return SourceFor("")
	}
	return sourceOn(remote.Server{Connection: c, Context: ctx}, path)
}
