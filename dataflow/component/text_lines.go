package component

import (
	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/levels"
)

// textLines holds the settings of the sources that read lines of several kinds.
type textLines struct {
	SkipRows  int      `key:"skip_rows" label:"Lines to skip" help:"The first lines of the file, which are not read."`
	Encoding  encoding `key:"encoding" label:"Encoding" help:"Left out, it is UTF-8, or proposed if the file is not. A byte order mark always wins."`
	NullWords []string `key:"null_words" label:"Words that mean null" help:"Values such as NULL or NA that stand for none. An empty field always does."`
}

func (t textLines) reading(b *Builder, grammar *levels.Grammar, trim bool) reading {
	namedCharset(b, t.Encoding)
	source := func(file format.File, layout column.Layout) levels.Source {
		return levels.Source{Table: format.Table{File: file, Layout: layout, NullWords: t.NullWords, Trim: trim}, Grammar: grammar, Encoding: string(t.Encoding), Skip: t.SkipRows}
	}
	return simpleReading(b, "encoding", source)
}
