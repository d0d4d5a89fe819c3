package ui

// This file keeps passwords out of flows, recovery copies and the clipboard.

import (
	"errors"
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/connect"
)

var errPassword = errors.New("a flow never holds a password, so *** stands in its place; keep it with a connection under Tools > Connections")

// textToKeep is a flow as it may be written anywhere but in its own file.
func textToKeep(flow *dataflow.Flow) string {
	flow, _ = withoutPasswords(flow, new(dataflow.Flow))
	return string(flow.Bytes())
}

// withoutPasswords hides those in a flow's addresses, and reports whether there were any. What an earlier state has too is left as it is.
func withoutPasswords(flow, earlier *dataflow.Flow) (_ *dataflow.Flow, found bool) {
	inherited := map[string]bool{}
	hidden := withTexts(flow, earlier, func(text string) string {
		if connect.Hide(text) == text {
			return text
		} else if len(inherited) == 0 {
			withTexts(earlier, new(dataflow.Flow), func(text string) string { inherited[text] = true; return text })
		}
		if inherited[text] {
			return text
		}
		found = true
		return connect.Hide(text)
	})
	if !found {
		return flow, false
	}
	return hidden, true
}

// withTexts returns a flow with each text of its settings, parameters, notes and groups changed. It skips the objects that it shares with another.
func withTexts(flow, other *dataflow.Flow, change func(string) string) *dataflow.Flow {
	var changed func(dataflow.Value) dataflow.Value
	changed = func(v dataflow.Value) dataflow.Value {
		v.Text, v.Items, v.Entries = change(v.Text), slices.Clone(v.Items), slices.Clone(v.Entries)
		for i := range v.Items {
			v.Items[i] = changed(v.Items[i])
		}
		for i := range v.Entries {
			v.Entries[i].Value = changed(v.Entries[i].Value)
		}
		return v
	}
	shared := map[*dataflow.Object]bool{}
	for _, object := range other.Objects {
		shared[object] = true
	}
	for _, object := range flow.Objects {
		if shared[object] {
			continue
		} else if settings := changed(object.Settings); !settings.Equal(object.Settings) {
			flow = flow.WithSettings(object.Name, settings)
		}
	}
	result := *flow
	result.Parameters, result.Notes, result.Groups = slices.Clone(flow.Parameters), slices.Clone(flow.Notes), slices.Clone(flow.Groups)
	for i, p := range result.Parameters {
		result.Parameters[i].Default, result.Parameters[i].Expression = changed(p.Default), change(p.Expression)
	}
	for i, note := range result.Notes {
		result.Notes[i].Text = change(note.Text)
	}
	for i, group := range result.Groups {
		result.Groups[i].Title = change(group.Title)
	}
	return &result
}
