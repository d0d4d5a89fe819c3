package properties

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/expr"
	"sluice/dataflow/job"
	"sluice/ui/kit"
)

// hasBuilder reports whether a setting is an expression that its page is all about.
func hasBuilder(s slot) bool {
	return s.Editor == component.ExpressionEditor && s.cell == nil && s.Required
}

func (f *form) expressionEditor(s slot) editor {
	if hasBuilder(s) {
		return f.builder(s)
	}
	e, sync := f.bound(s, textOrAbsent, textOf)
	open := kit.NewButton("", kit.Outlined, func() { f.openForm(s, "Expression Builder", fyne.NewSize(860, 540), (*form).builder) }).WithIcon("expression")
	if s.cell == nil {
		open.Label = "Build…"
	}
	return editor{kit.Row(4, kit.Grow(kit.Sized(0, kit.ControlHeight, e)), open), sync}
}

// A builder edits an expression, with lists of all that it can use.
type builder struct {
	*form
	slot        slot
	text        *entry
	status      *note
	completions *list
	popup       *kit.Box
	typed       int // the characters before the cursor that a completion replaces
}

func (f *form) builder(s slot) editor {
	b := &builder{form: f, slot: s, status: newNote()}
	text, sync := f.bound(s, textOrAbsent, textOf)
	b.text, text.onKey = text, b.typedKey
	text.setLines(2)
	store := text.OnChanged
	text.OnChanged = func(typed string) {
		if store(typed); !text.quiet {
			b.complete()
		}
	}
	b.completions = f.newList(func(i int) { b.insert(b.typed, b.completions.items[i].value) })
	b.popup = kit.NewCard(assets.Surface, kit.Pad(4, 4, b.completions))
	b.popup.Raised, b.popup.Hidden, f.dismiss = true, true, func() { b.offer(nil) }

	var names *list
	names = f.newList(func(i int) { b.insert(0, names.items[i].value) })
	names.empty = noFields
	functions, help := b.functions()
	panes := container.New(thirds{},
		pane(kit.Sized(0, kit.ControlHeight, kit.Pad(6, 0, kit.NewCaption("Fields and parameters"))), names), functions, help)
	body := kit.Column(6, text, kit.Sized(0, noteLine, b.status), kit.Grow(kit.Sized(0, 214, panes)))
	return editor{container.NewStack(body, container.NewWithoutLayout(b.popup)), func() {
		sync()
		if items := b.names(); !slices.Equal(items, names.items) {
			names.set(items, -1)
		}
		b.status.set(b.judge())
	}}
}

func pane(top, rest fyne.CanvasObject) fyne.CanvasObject {
	return container.NewStack(kit.NewCard(assets.Surface, nil), kit.Pad(4, 4, kit.Column(2, top, kit.Grow(rest))))
}

// thirds sets the three panes of a builder side by side, the last one widest.
type thirds struct{}

func (thirds) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (thirds) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	const gap = 8
	width := float32(int(size.Width * 0.28))
	kit.Place(objects[0], 0, 0, width, size.Height)
	kit.Place(objects[1], width+gap, 0, width, size.Height)
	kit.Place(objects[2], 2*(width+gap), 0, size.Width-2*(width+gap), size.Height)
}

// functions makes the list of functions with its search, and the help for the one that it is on.
func (b *builder) functions() (listed, help fyne.CanvasObject) {
	signature, about, examples := newNote(), newNote(), newNote()
	var l *list
	insert := func() {
		if l.current >= 0 {
			b.insert(0, l.items[l.current].value)
		}
	}
	l = b.newList(func(int) { insert() })
	l.twoClicks, l.empty = true, "No function matches"
	button := kit.NewLink("Insert", insert)
	scroll := container.NewVScroll(kit.Column(4, signature, about, examples))
	b.scrolls = append(b.scrolls, scroll)
	l.onMove = func(i int) {
		function := &expr.Function{}
		if show(button, i >= 0) {
			all := expr.Functions()
			function = all[slices.IndexFunc(all, func(f *expr.Function) bool { return f.Name == l.items[i].label })]
		}
		var lines []string
		for _, example := range function.Examples {
			lines = append(lines, example.Expression+"  →  "+example.Result)
		}
		signature.set(function.Signature, assets.Accent)
		if about.set(function.Help, assets.Ink); len(function.Aliases) > 0 {
			lines = append(lines, "Elsewhere called "+strings.Join(function.Aliases, ", ")+".")
		}
		examples.set(strings.Join(lines, "\n"), assets.Muted)
		scroll.ScrollToTop()
		relayout(scroll)
	}
	find := func(query string) {
		l.set(matching(functionItems(), strings.Trim(query, " =(")), 0)
		l.onMove(l.current)
	}
	search := b.newEntry(b.slot, find)
	search.PlaceHolder = "Search functions"
	search.onKey = func(key *fyne.KeyEvent) bool {
		if kit.IsEnter(key) {
			insert()
		}
		return kit.IsEnter(key) || l.steer(key)
	}
	find("")
	return pane(search, l), container.NewStack(kit.NewCard(assets.Panel, nil), kit.Inset(10, 6, 4, 12, kit.Column(0, kit.Grow(scroll), kit.Row(0, kit.Grow(nil), button))))
}

func functionItems() (items []item) {
	for _, f := range expr.Functions() {
		items = append(items, item{label: f.Name, value: f.Name + "(", note: f.Category, aliases: strings.Join(f.Aliases, " "), keywords: f.Category + " " + f.Help})
	}
	return items
}

// ownNames are those that the object adds to the fields: its declared ones, and those of the table's other rows.
func (b *builder) ownNames() []string {
	names := slices.Clone(b.slot.Names)
	if c := b.slot.cell; c != nil {
		for _, s := range c.table.own.Columns {
			for i, row := range c.table.rows() {
				if name := row.Get(s.Key).Text; s.Defines && i != *c.row && name != "" {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

func (b *builder) names() (items []item) {
	fields := b.inputOf(b.slot).Layout
	for _, name := range b.ownNames() {
		if fields.Index(name) < 0 {
			items = append(items, item{label: name, value: expr.QuoteField(name), note: "computed"})
		}
	}
	for _, field := range fields {
		items = append(items, item{label: field.Name, value: expr.QuoteField(field.Name), note: field.Type.Kind.String()})
		items = append(items, itemsWithin(field.Name, expr.QuoteField(field.Name), field.Type)...)
	}
	return append(items, b.parameterItems()...)
}

// itemsWithin lists a member's fields by their paths, and a collection's as its functions see them.
func itemsWithin(label, value string, t column.Type) (items []item) {
	for _, field := range t.Fields() {
		it := item{label: label + "." + field.Name, value: value + "." + expr.QuoteField(field.Name), note: field.Type.Kind.String()}
		if t.Kind == column.Collection {
			it = item{label: field.Name, value: expr.QuoteField(field.Name), note: "in " + label}
		}
		items = append(append(items, it), itemsWithin(it.label, it.value, field.Type)...)
	}
	return items
}

// judge says whether the expression compiles. The object's check knows best, but comes a moment after each key.
func (b *builder) judge() (string, assets.Tone) {
	text, input := b.slot.text(), b.inputOf(b.slot)
	if strings.TrimSpace(text) == "" {
		return "Type an expression, or pick from the lists. Shift+Enter starts a new line.", assets.Muted
	}
	if problems := b.ownProblems(); b.current && len(problems) > 0 {
		return word(problems)
	}
	if b.checked == nil {
		return "Checking…", assets.Muted
	}
	result, err := b.checked.Compile(text, input.Layout)
	switch usesOwn := slices.ContainsFunc(expr.Tokens(text), func(t expr.Token) bool { return t.Kind == expr.FieldToken && slices.Contains(b.ownNames(), t.Value) }); {
	case err == nil && !usesOwn:
		return "Compiles, and gives " + result.Kind.Phrase(), assets.Success
	case b.current && b.sound:
		return "Compiles", assets.Success
	case !usesOwn && input.Known:
		return kit.Sentence(err.Error()), assets.Error
	case b.current:
		return "It can be checked once the other problems are mended.", assets.Muted
	}
	return "Checking…", assets.Muted
}

func (b *builder) ownProblems() (problems []job.Problem) {
	c := b.slot.cell
	if c == nil {
		return b.problemsOf(b.slot.Key)
	}
	for _, p := range b.problemsOf(c.table.own.Key) {
		if p.Line == stamp(*c.row, c.column) {
			p.Line = 0
			problems = append(problems, p)
		}
	}
	return problems
}
