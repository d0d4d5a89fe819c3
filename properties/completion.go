package properties

import (
	"slices"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"sluice/dataflow/expr"
	"sluice/ui/kit"
)

// This file completes the names that are typed in an expression.

// complete offers what the name before the cursor may become.
func (b *builder) complete() {
	runes := []rune(b.text.Text)
	before := string(runes[:min(b.text.CursorTextOffset(), len(runes))])
	items, typed := completions(before, slices.Concat(b.names(), functionItems()))
	b.typed = utf8.RuneCountInString(typed)
	b.offer(items)
}

// completions returns the items that the end of some text is the start of, and that end.
func completions(text string, all []item) (items []item, typed string) {
	tokens := expr.Tokens(text)
	if len(tokens) == 0 {
		return nil, ""
	}
	last := tokens[len(tokens)-1]
	for i := len(tokens) - 2; i >= 0 && tokens[i].End == tokens[i+1].Start && (tokens[i].Value == "." || tokens[i+1].Value == "."); i-- {
		last.Start, last.Kind = tokens[i].Start, tokens[i].Kind // a path into a member
	}
	typed = text[last.Start:]
	if last.End < len(text) || last.Kind != expr.FieldToken && !strings.HasPrefix(typed, "$") || strings.HasSuffix(typed, "]") {
		return nil, ""
	}
	start := strings.ToLower(strings.TrimPrefix(typed, "["))
	for _, it := range all {
		if it.value == typed {
			return nil, ""
		}
		isField := !strings.HasSuffix(it.value, "(") && !strings.HasPrefix(it.value, "$")
		if strings.HasPrefix(strings.ToLower(it.label), start) && (isField || typed[0] != '[') {
			items = append(items, it)
		}
	}
	return items, typed
}

func (b *builder) offer(items []item) {
	const width, mostItems = 260, 6
	if b.text.wantsTab = show(b.popup, len(items) > 0); len(items) > 0 {
		at := b.text.CursorPosition()
		x, y := min(at.X, b.text.Size().Width-width), min(at.Y+22, b.text.Size().Height)
		kit.Place(b.popup, float32(int(max(x, 0))), float32(int(y)), width, float32(min(len(items), mostItems)*itemHeight+8))
		b.completions.set(items, 0)
	}
}

func (b *builder) typedKey(key *fyne.KeyEvent) (used bool) {
	switch open := b.popup.Visible(); {
	case open && (kit.IsEnter(key) || key.Name == fyne.KeyTab):
		b.completions.onChoose(b.completions.current)
	case open && b.completions.steer(key):
	case open && key.Name == fyne.KeyEscape:
		b.offer(nil)
	case kit.IsEnter(key) && !b.text.shift:
		kit.PassKey(b.text, key)
	default:
		if slices.Contains([]fyne.KeyName{fyne.KeyLeft, fyne.KeyRight, fyne.KeyHome, fyne.KeyEnd}, key.Name) {
			b.offer(nil)
		}
		return false
	}
	return true
}

// insert types some text in place of the characters before the cursor, so that it can be undone as typing.
func (b *builder) insert(replaced int, text string) {
	b.focus(b.text)
	b.text.quiet = true
	for range replaced {
		b.text.Entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyBackspace})
	}
	for _, r := range text {
		b.text.TypedRune(r)
	}
	b.text.quiet = false
	b.offer(nil)
	b.slot.set(textOrAbsent(b.text.Text))
}
