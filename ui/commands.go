package ui

import (
	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/canvas"
	"sluice/dataflow/component"
)

// commands is the table of all commands. In a list of them, nil is a separator.
type commands struct {
	dataCommands

	newFlow, open, recent, save, saveAs, close, quit                  *command
	undo, redo, cut, copy, paste, duplicate, delete, selectAll        *command
	next, previous, rename, find, linkFrom                            *command
	zoomIn, zoomOut, actualSize, fit, expand, collapse, nextTab       *command
	previousTab, showPreview, showProblems, showProgress, theme       *command
	add, properties, writeTo, allFields, arrange, parameters, preview *command
	create, newSubflow, openSubflow, fill, mapType, transformation    *command
	check, run, stop, examples, keys, about                           *command
	addFile, quickAdd, addNote, reload, recover, export, minimap      *command
	also, nextLink, nextField, previousField, search, searchAgain     *command
	group, renameGroup, ungroup, extract, comments, nextProblem       *command
	showTrace, showTests, mapField, publish, engine                   *command
	connections, sequences, trust, memory                             *command
}

func newCommands(d *designer) *commands {
	// onFlow makes a command for the flow in front, if that meets a condition.
	onFlow := func(label, icon string, shortcut fyne.Shortcut, when func(*editor) bool, run func(*editor)) *command {
		return &command{
			label: label, icon: icon, shortcut: shortcut,
			enabled: func() bool { return d.current != nil && (when == nil || when(d.current)) },
			run:     func() { run(d.current) },
		}
	}
	severalTabs := func(*editor) bool { return len(d.editors) > 1 }
	c := &commands{
		dataCommands: newDataCommands(d, onFlow),

		newFlow:    &command{label: "Flow", tip: "New Flow", icon: "new", shortcut: ctrl(fyne.KeyN), run: d.newFlow},
		newSubflow: &command{label: "Subflow", run: d.newSubflow},
		open:       &command{label: "Open…", icon: "folder", shortcut: ctrl(fyne.KeyO), run: d.pickAndOpen},
		recent:     &command{label: "Open Recent", children: d.recentCommands, enabled: func() bool { return len(d.prefs.recent()) > 0 }},
		save:       onFlow("Save", "save", ctrl(fyne.KeyS), nil, func(e *editor) { e.save(func() {}) }),
		saveAs:     onFlow("Save As…", "", ctrlShift(fyne.KeyS), nil, func(e *editor) { e.saveAs(func() {}) }),
		close:      onFlow("Close", "", ctrl(fyne.KeyW), nil, d.close),
		reload:     onFlow("Reload from Disk", "", nil, (*editor).hasFile, (*editor).reloadFromDisk),
		recover:    &command{label: "Recover Unsaved Work…", run: d.recoverWork},
		export:     onFlow("Export Diagram", "", nil, (*editor).hasAnything, nil),
		quit:       &command{label: "Quit", shortcut: ctrl(fyne.KeyQ), run: d.quit},

		undo:      onFlow("Undo", "undo", &fyne.ShortcutUndo{}, func(e *editor) bool { return e.doc.UndoName() != "" }, func(e *editor) { e.doc.Undo() }),
		redo:      onFlow("Redo", "redo", &fyne.ShortcutRedo{}, func(e *editor) bool { return e.doc.RedoName() != "" }, func(e *editor) { e.doc.Redo() }),
		cut:       onFlow("Cut", "", &fyne.ShortcutCut{Clipboard: d.app.Clipboard()}, (*editor).hasPartSelected, (*editor).cut),
		copy:      onFlow("Copy", "", &fyne.ShortcutCopy{Clipboard: d.app.Clipboard()}, (*editor).hasPartSelected, (*editor).copy),
		paste:     onFlow("Paste", "", &fyne.ShortcutPaste{Clipboard: d.app.Clipboard()}, nil, (*editor).paste),
		duplicate: onFlow("Duplicate", "", ctrl(fyne.KeyD), (*editor).hasPartSelected, (*editor).duplicate),
		delete:    onFlow("Delete", "", key(fyne.KeyDelete), (*editor).canDelete, (*editor).delete),
		selectAll: onFlow("Select All", "", &fyne.ShortcutSelectAll{}, (*editor).hasAnything, (*editor).selectAll),
		rename:    onFlow("Rename", "", key(fyne.KeyF2), (*editor).canRename, (*editor).renameSelection),
		next:      onFlow("Select Next Object", "", ctrl(fyne.KeyRightBracket), (*editor).hasAnything, func(e *editor) { e.selectNext(1) }),
		previous:  onFlow("Select Previous Object", "", ctrl(fyne.KeyLeftBracket), (*editor).hasAnything, func(e *editor) { e.selectNext(-1) }),
		find:      &command{label: "Search Components", shortcut: ctrl(fyne.KeyK), run: func() { d.window.Canvas().Focus(d.toolbox.search) }},

		also:          onFlow("Select Next Object Too", "", ctrlShift(fyne.KeyA), (*editor).hasObjectsSelected, (*editor).selectAlso),
		nextLink:      onFlow("Select Next Link", "", ctrl(fyne.KeyBackslash), (*editor).hasObjects, (*editor).selectNextLink),
		nextField:     onFlow("Select Next Field", "", ctrlShift(fyne.KeyRightBracket), (*editor).hasOneSelected, func(e *editor) { e.selectNextField(1) }),
		previousField: onFlow("Select Previous Field", "", ctrlShift(fyne.KeyLeftBracket), (*editor).hasOneSelected, func(e *editor) { e.selectNextField(-1) }),
		search:        onFlow("Find…", "", ctrl(fyne.KeyF), (*editor).hasAnything, (*editor).find),
		searchAgain:   onFlow("Find Next", "", key(fyne.KeyF3), (*editor).hasAnything, (*editor).findNext),

		addFile:     &command{label: "Add Data File…", shortcut: ctrl(fyne.KeyI), run: d.pickAndAdd},
		quickAdd:    onFlow("Quick Add…", "", ctrl(fyne.KeyJ), nil, func(e *editor) { e.Typed("") }),
		addNote:     onFlow("Add Note", "", ctrlShift(fyne.KeyN), nil, (*editor).addNote),
		comments:    onFlow("Comments…", "", nil, (*editor).hasOneSelected, func(e *editor) { e.EditComments(e.selected()) }),
		group:       onFlow("Group", "", ctrl(fyne.KeyG), (*editor).hasObjectsSelected, (*editor).group),
		renameGroup: onFlow("Rename Group", "", nil, (*editor).hasGroupSelected, func(e *editor) { e.RenameGroup(e.selectedGroup()) }),
		ungroup:     onFlow("Ungroup", "", ctrlShift(fyne.KeyG), (*editor).hasGroupSelected, (*editor).ungroup),
		extract:     onFlow("Extract to Subflow…", "", nil, (*editor).hasObjectsSelected, (*editor).extractSubflow),

		minimap:      &command{label: "Minimap", shortcut: ctrlShift(fyne.KeyM), run: d.toggleMinimap, checked: d.prefs.minimap},
		zoomIn:       onFlow("Zoom In", "zoom-in", ctrl(fyne.KeyEqual), nil, zoom(func(c *canvas.Camera, middle canvas.Point) { c.ZoomBy(1, middle) })),
		zoomOut:      onFlow("Zoom Out", "zoom-out", ctrl(fyne.KeyMinus), nil, zoom(func(c *canvas.Camera, middle canvas.Point) { c.ZoomBy(-1, middle) })),
		actualSize:   onFlow("Actual Size", "", ctrl(fyne.Key0), nil, zoom(func(c *canvas.Camera, middle canvas.Point) { c.ZoomTo(1, middle) })),
		fit:          onFlow("Fit to Window", "fit", ctrl(fyne.Key9), (*editor).hasObjects, (*editor).fit),
		expand:       onFlow("Expand Objects", "", ctrl(fyne.KeyE), (*editor).hasObjects, func(e *editor) { e.expand(true, e.selectedOrAll()...) }),
		collapse:     onFlow("Collapse Objects", "", ctrlShift(fyne.KeyE), (*editor).hasObjects, func(e *editor) { e.expand(false, e.selectedOrAll()...) }),
		nextTab:      onFlow("Next Flow", "", ctrl(fyne.KeyPageDown), severalTabs, func(*editor) { d.showNext(1) }),
		previousTab:  onFlow("Previous Flow", "", ctrl(fyne.KeyPageUp), severalTabs, func(*editor) { d.showNext(-1) }),
		showPreview:  onFlow("Data Preview", "", ctrl(fyne.Key1), nil, (*editor).showPreview),
		showProblems: onFlow("Problems", "", ctrl(fyne.Key2), nil, entering(problemsPanel)),
		showProgress: onFlow("Job Progress", "", ctrl(fyne.Key3), nil, entering(progressPanel)),
		showTrace:    onFlow("Row Trace", "", ctrl(fyne.Key4), hasTab(tracePanel), entering(tracePanel)),
		showTests:    onFlow("Tests", "", ctrl(fyne.Key5), hasTab(testsPanel), entering(testsPanel)),
		theme:        &command{label: "Theme", children: d.themeCommands},

		add:            &command{label: "Add Object", children: d.addCommands},
		properties:     onFlow("Properties…", "", key(fyne.KeyReturn), (*editor).canOpen, (*editor).openSelection),
		openSubflow:    onFlow("Open Subflow", "", nil, func(e *editor) bool { return e.calls(e.selected()) }, func(e *editor) { e.enter(e.selected()) }),
		fill:           onFlow("Fill Lookup List with Unique Input Values", "", nil, (*editor).canFill, (*editor).fill),
		transformation: onFlow("Transformation", "", nil, (*editor).canTransform, (*editor).toggleTransformation),
		mapType:        onFlow("Change Map Type", "", nil, (*editor).hasMappingSelected, nil),
		writeTo:        onFlow("Write To", "", nil, (*editor).canWrite, nil),
		linkFrom:       onFlow("Link From", "", nil, (*editor).takesInput, nil),
		mapField:       onFlow("Map Field To…", "", ctrl(fyne.KeyM), (*editor).hasLeavingField, (*editor).offerTargets),
		allFields:      onFlow("Link All Fields", "", nil, (*editor).hasMappedLinkSelected, (*editor).linkAllFields),
		arrange:        onFlow("Arrange Automatically", "layout", ctrl(fyne.KeyL), (*editor).hasObjects, (*editor).arrange),
		parameters:     onFlow("Parameters…", "", nil, nil, (*editor).editParameters),
		preview:        onFlow("Preview Output", "preview", key(fyne.KeyF6), (*editor).hasObjects, (*editor).previewSelection),
		check:          onFlow("Check Again", "", key(fyne.KeyF7), nil, func(e *editor) { e.proposals.Forget(); e.check(); e.panels.show(problemsPanel) }),
		run:            onFlow("Run", "run", key(fyne.KeyF5), func(e *editor) bool { return e.hasObjects() && !e.running() }, (*editor).run),
		nextProblem:    onFlow("Go to Next Problem", "", key(fyne.KeyF8), (*editor).hasProblems, (*editor).goToNextProblem),
		publish:        onFlow("Publish…", "", nil, (*editor).hasObjects, (*editor).publish),
		engine:         onFlow("Engine…", "", nil, nil, (*editor).chooseEngine),
		stop:           onFlow("Stop", "stop", ctrl(fyne.KeyPeriod), nil, (*editor).stop),

		connections: &command{label: "Connections…", run: d.showConnections},
		memory:      &command{label: "Memory…", run: d.chooseMemory},
		sequences:   &command{label: "Sequences…", run: d.showSequences},
		trust:       onFlow("Trust of This Flow…", "", nil, nil, (*editor).showTrust),

		examples: &command{label: "Examples", children: d.exampleCommands},
		keys:     &command{label: "Pointer and Keys", shortcut: key(fyne.KeyF1), run: d.showHelp},
		about:    &command{label: "About Sluice", run: d.showAbout},
	}
	c.undo.detail = func() string { return d.current.doc.UndoName() }
	c.redo.detail = func() string { return d.current.doc.RedoName() }
	c.rename.detail = func() string { return d.current.renamed() }
	c.export.children = func() []*command { return d.current.exportCommands() }
	c.transformation.checked = func() bool { return d.current != nil && d.current.transforms() }
	c.linkFrom.children = func() []*command { return d.current.linkCommands() }
	c.writeTo.children = func() []*command { return d.current.writeCommands() }
	c.mapType.children = func() []*command { return d.current.mapTypeCommands() }
	c.create = &command{label: "New", children: func() []*command { return []*command{c.newFlow, c.newSubflow} }}
	return c
}

type menu struct {
	title    string
	commands []*command
}

func (c *commands) menus() []menu {
	return []menu{
		{"File", []*command{c.create, c.open, c.recent, c.reload, c.recover, nil, c.save, c.saveAs, c.export, nil, c.close, c.quit}},
		{"Edit", []*command{
			c.undo, c.redo, nil, c.cut, c.copy, c.paste, c.duplicate, c.delete, nil,
			c.rename, c.comments, nil, c.group, c.renameGroup, c.ungroup, c.extract,
		}},
		{"Select", []*command{c.search, c.searchAgain, nil, c.selectAll, c.next, c.previous, c.also, nil, c.nextLink, c.nextField, c.previousField}},
		{"Add", []*command{c.addFile, c.quickAdd, c.add, c.find, nil, c.linkFrom, c.mapField, c.writeTo, nil, c.addNote}},
		{"View", []*command{
			c.zoomIn, c.zoomOut, c.actualSize, c.fit, c.minimap, nil, c.expand, c.collapse, nil,
			c.showPreview, c.showProblems, c.showProgress, c.showTrace, c.showTests, nil, c.nextTab, c.previousTab, nil, c.theme,
		}},
		{"Flow", []*command{
			c.properties, c.openSubflow, c.fill, c.transformation, nil, c.mapType, c.allFields, nil,
			c.arrange, c.parameters, nil, c.check, c.nextProblem, c.preview, c.run, c.stop, c.engine, c.history, c.publish,
		}},
		{"Data", c.dataMenu()},
		{"Test", []*command{c.testPins, nil, c.pin, c.repin, c.unpin}},
		{"Tools", []*command{c.connections, c.sequences, nil, c.trust, nil, c.memory}},
		{"Help", []*command{c.examples, c.keys, nil, c.about}},
	}
}

func (d *designer) themeCommands() []*command {
	choice := func(label string, theme assets.Theme) *command {
		return &command{label: label, run: func() { d.setTheme(theme) }, checked: func() bool { return d.prefs.theme() == theme }}
	}
	return []*command{choice("As the Desktop", assets.System), choice("Light", assets.Light), choice("Dark", assets.Dark)}
}

func (d *designer) addCommands() []*command {
	var list []*command
	for _, group := range d.groups() {
		list = append(list, &command{label: group.String(), children: func() []*command { return kindCommands(group, d.addObject) }})
	}
	return list
}

// kindCommands lists a group's kinds as the toolbox does, with a submenu for each topic.
func kindCommands(group component.Group, chosen func(*component.Kind)) []*command {
	var list []*command
	for _, shelf := range shelvesOf(group) {
		var kinds []*command
		for _, kind := range shelf.kinds {
			kinds = append(kinds, &command{label: shortTitle(kind), run: func() { chosen(kind) }})
		}
		if shelf.topic == "" {
			list = append(list, kinds...)
		} else {
			list = append(list, &command{label: shelf.topic, children: func() []*command { return kinds }})
		}
	}
	return list
}
