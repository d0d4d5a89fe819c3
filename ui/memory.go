package ui

import (
	"cmp"
	"runtime/debug"

	"sluice/dataflow/engine"
	"sluice/ui/kit"
)

// chooseMemory is Tools > Memory.
func (d *designer) chooseMemory() {
	kit.AskLine(d.window, kit.LineQuestion{
		Title: "Memory", Message: "Beyond this much, runs and previews go on in temporary files.",
		Text: d.prefs.memory(), Placeholder: kit.Bytes(engine.DefaultMemory()),
		Hint: "A size such as 500MB. Left empty, it is half of this machine's memory.",
	}, func(text string) error {
		err := useMemory(text)
		if err == nil {
			d.prefs.setMemory(text)
		}
		return err
	})
}

// useMemory sets the budget, or for an empty text the default.
func useMemory(text string) (err error) {
	const windowAndKeptResults = 512 << 20
	var bytes int64
	if text != "" {
		if bytes, err = engine.ParseMemory(text); err != nil {
			return err
		}
	}
	engine.SetMemory(bytes)
	debug.SetMemoryLimit(cmp.Or(bytes, engine.DefaultMemory()) + windowAndKeptResults)
	return nil
}
