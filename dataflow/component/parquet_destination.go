package component

import (
	"sluice/dataflow/format"
	"sluice/dataflow/format/parquet"
)

var _ = declare[parquetDestination](Kind{
	Name: "parquet-destination", Title: "Parquet File Destination", Group: Destinations, Page: "File",
	Help:       "Writes a Parquet file, which keeps every type, flat or nested. It is the best way to hand records from one flow to another.",
	Aliases:    []string{"columnar", "write", "export", "CloverDataWriter", "CLOVER_WRITER"},
	Extensions: []string{".parquet"},
	Example: Example{
		Inputs: []string{"item,price,sold\nbolt,1.50,2024-01-31\n"}, Made: "parquet-source",
		Settings: "path: out.parquet\ncompression: zstd",
		Result:   "item,price,sold\nbolt,1.50,2024-01-31\n",
	},
})

type parquetDestination struct {
	Path        Path        `key:"path" label:"File" required:"true" help:"The file to write."`
	Compression compression `key:"compression" label:"Compression" default:"snappy" help:"Snappy is quick, and zstd small."`
	splitOptions
}

type compression string

func (compression) Choices() []Choice {
	return choices("snappy", "Snappy", "zstd", "Zstandard", "gzip", "Gzip", "none", "None")
}

func (p parquetDestination) summary() string { return fileName(p.Path) }

func (p parquetDestination) lower(b *Builder) {
	in := b.Input("")
	target := parquet.Target{Layout: in.Layout(), Compression: string(p.Compression)}
	b.refuse("", target.Check())
	if !format.IsOnCluster(b.Path(p.Path)) { // Spark holds just the decimals that Parquet does
		in = vetted(b, in, target.CheckOf, format.Check.Leaves)
	}
	p.write(b, in, target, p.Path)
}
