package component

import (
	"strings"

	"sluice/dataflow/connect"
	"sluice/dataflow/connect/remote"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

var _ = declare[ftpListSource](Kind{
	Name: "ftp-list-source", Title: "FTP List Source", Group: Sources, Page: "Folder",
	Help:    "Gives a record for each file in a folder of an FTP or SFTP server, by name: FullPath, Name, Folder, Extension, Size in bytes, and Modified. Link it to a file source to read them.",
	Aliases: []string{"SFTP", "FTPS", "remote files", "FTP List Directory Contents", "ListFiles"},
	Example: Example{
		Server:   "SFTP",
		Files:    map[string]string{"outbox/a.csv": "id\n1\n", "outbox/b.txt": "text\n"},
		Settings: "connection: server\nfolder: outbox\npattern: \"*.csv\"\nlayout:\n  - {name: FullPath}\n  - {name: Size, type: integer}",
		Result:   "FullPath,Size\nsftp://server/~/outbox/a.csv,5\n",
	},
})

type ftpListSource struct {
	Connection ConnectionName `key:"connection" label:"Connection" required:"true" family:"file server" help:"The server's name, or an address such as sftp://ana@files.example.org."`
	Folder     string         `key:"folder" label:"Folder" help:"Unless it starts with /, it is within the folder that the user starts in."`
	Pattern    string         `key:"pattern" label:"Files" default:"*" help:"In any letter case, with * for any characters and ? for one. Hidden files and lock files are left out."`
	Subfolders bool           `key:"subfolders" label:"Include subfolders" help:"Also lists the files in the folders below, to any depth."`
}

func (f ftpListSource) summary() string {
	return commas(f.Connection.String(), f.Folder, f.Pattern)
}

func (f ftpListSource) lower(b *Builder) {
	c, usable := b.connect(f.Connection, connect.FileServer)
	if c.Path != "" && f.Folder == "" {
		f.Folder = "/" + c.Path
	}
	listing := remote.Listing{Connection: c, Folder: remote.Path(c, f.Folder), Pattern: strings.TrimPrefix(f.Pattern, "/")}
	if f.Subfolders {
		listing.Pattern = "**/" + listing.Pattern
	}
	if usable {
		if err := b.verify(listing.Connection, listing.Check); err != nil {
			b.unreachable("", err)
		}
	}
	b.Output("", b.fetch(listing, format.ListingLayout, plan.Use{System: c.System(), Part: listing.Folder}))
}
