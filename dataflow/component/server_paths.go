package component

// This file lets file sources read paths that start with ftp:// or sftp://, and those of a cluster.

import (
	"context"
	"errors"

	"sluice/dataflow/connect"
	"sluice/dataflow/connect/remote"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

// A serverReader has a setting path that may be on a server.
type serverReader interface{ readsServers() }

func (fileOptions) readsServers() {}
func (tableFile) readsServers()   {}

// vetServerPaths refuses a path on a server wherever only one on this machine will do.
func (b *Builder) vetServerPaths() {
	for _, s := range b.kind.Settings {
		if s.Editor != PathEditor {
			continue
		}
		path, _ := b.env.Substitute(b.object.Settings.Get(s.Key).Text)
		if s.Key == "path" {
			path = b.Path(Path(path))
		}
		if !format.IsRemote(path) {
			continue
		}
		switch _, reads := b.kind.skim(b.env, b.object.Settings).(serverReader); {
		case connect.Hide(path) != path:
			b.Problem(s.Key, "%v", remote.ErrPassword)
		case reads && s.Key == "path":
		case b.kind.Group == Destinations && s.Key == "path" && format.IsOnCluster(path):
			if b.env.Cluster == nil {
				b.report(Problem{Level: Unwritable, Setting: s.Key, Cause: errNoCluster.Error()})
			}
		case b.kind.Group == Destinations && s.Key == "path":
			b.Problem(s.Key, "files on a server are read, but not written; write the file here, and upload it with a command in a later phase")
		case s.Folder && s.Key == "path":
			b.Problem(s.Key, "to list a folder on a server, use ftp-list-source")
		default:
			b.Problem(s.Key, "it must be on this machine, and not on a server")
		}
	}
}

var (
	errRemoteArchive = errors.New("files on a server are not moved; remove the setting archive")
	errNoCluster     = errors.New("only Spark reads and writes at such an address; choose it as the engine")
)

// reach settles the server of the source's own path, if it has one.
func (f *fileSet) reach(path string) {
	f.servers = map[string]connect.Connection{}
	root, _ := format.CutServer(path)
	if root == "" || format.IsOnCluster(path) || f.b.Failed() {
		return
	}
	switch c, err := remote.Find(f.b.env.Connections, path); {
	case err != nil:
		f.b.Problem("path", "%v", err)
	case f.Archive != "":
		f.b.Problem("archive", "%v", errRemoteArchive)
	case f.b.mayConnect(c):
		f.servers[root] = c
	}
}

// meetListed takes over the connections of the listings before the source, as a path has no room for their options.
func (f *fileSet) meetListed(in Stream) {
	for _, node := range plan.Order(in.Port.Node) {
		scan, _ := node.Op.(plan.Scan)
		if listing, lists := scan.Source.(remote.Listing); lists {
			root, _ := format.CutServer(listing.Folder)
			f.servers[root] = listing.Connection
		}
	}
}

// serverOf is nil for a path on this machine. A server that only a record names needs trust like any other.
func (f *fileSet) serverOf(ctx context.Context, path string) (format.Server, error) {
	root, _ := format.CutServer(path)
	switch {
	case root == "":
		return nil, nil
	case f.Archive != "":
		return nil, errRemoteArchive
	case format.IsOnCluster(path) && f.b.env.Cluster == nil:
		return nil, errNoCluster
	case format.IsOnCluster(path):
		return f.b.env.Cluster(ctx), nil
	}
	c, met := f.servers[root]
	if !met {
		var err error
		if c, err = remote.Find(f.b.env.Connections, path); err != nil {
			return nil, err
		} else if late := (Builder{env: f.b.env, object: f.b.object, result: new(Lowered)}); !late.mayConnect(c) {
			return nil, errors.New(late.result.Problems[0].Cause + "; to be asked, give one of its files as the sample path")
		}
	}
	return remote.Server{Connection: c, Context: ctx}, nil
}
