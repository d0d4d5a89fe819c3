package ui

import (
	"slices"

	"fyne.io/fyne/v2"

	"sluice/assets"
)

// preferences are what the designer remembers between starts.
type preferences struct{ store fyne.Preferences }

const maxRecent = 8

func (p preferences) recent() []string { return p.store.StringList("recent") }

func (p preferences) remember(path string) {
	p.forget(path)
	recent := slices.Insert(slices.Clone(p.recent()), 0, path)
	p.store.SetStringList("recent", recent[:min(len(recent), maxRecent)])
}

func (p preferences) forget(path string) {
	p.store.SetStringList("recent", slices.DeleteFunc(slices.Clone(p.recent()), func(other string) bool { return other == path }))
}

// theme starts as light, because Fyne takes a desktop that states no preference for a dark one.
func (p preferences) theme() assets.Theme {
	return assets.Theme(p.store.StringWithFallback("theme", string(assets.Light)))
}

func (p preferences) setTheme(theme assets.Theme) { p.store.SetString("theme", string(theme)) }

func (p preferences) windowSize() fyne.Size {
	return fyne.NewSize(float32(p.store.IntWithFallback("width", 1360)), float32(p.store.IntWithFallback("height", 820)))
}

func (p preferences) setWindowSize(size fyne.Size) {
	p.store.SetInt("width", int(size.Width))
	p.store.SetInt("height", int(size.Height))
}

func (p preferences) profiles() bool      { return p.store.BoolWithFallback("profiles", true) }
func (p preferences) setProfiles(on bool) { p.store.SetBool("profiles", on) }

func (p preferences) minimap() bool      { return p.store.BoolWithFallback("minimap", true) }
func (p preferences) setMinimap(on bool) { p.store.SetBool("minimap", on) }

func (p preferences) memory() string        { return p.store.String("memory") }
func (p preferences) setMemory(text string) { p.store.SetString("memory", text) }
