package ui

import (
	"slices"
	"strings"

	"sluice/dataflow/component"
)

// groups lists those whose kinds the flow in front can have.
func (d *designer) groups() []component.Group {
	groups := []component.Group{component.Sources, component.Transformations, component.Destinations}
	if d.current != nil && d.current.isSubflow {
		return slices.Insert(groups, 0, component.SubflowEnds)
	}
	return groups
}

// shortTitle is a kind's title where its group is plain to see: Excel Workbook.
func shortTitle(kind *component.Kind) string {
	return strings.TrimSuffix(kind.Title, " "+strings.TrimSuffix(kind.Group.String(), "s"))
}

func singular(group component.Group) string {
	return strings.TrimSuffix(strings.ToLower(group.String()), "s")
}

// A shelf is the kinds of one topic, or the everyday ones of a group.
type shelf struct {
	topic string
	kinds []*component.Kind
}

func shelvesOf(group component.Group) []shelf {
	shelves := []shelf{{kinds: slices.DeleteFunc(component.Kinds(), func(k *component.Kind) bool { return k.Group != group || k.HasTopic() })}}
	for _, topic := range component.Topics {
		var kinds []*component.Kind
		for _, name := range topic.Kinds {
			kinds = append(kinds, component.Find(name))
		}
		if kinds[0].Group == group {
			shelves = append(shelves, shelf{topic.Title, kinds})
		}
	}
	return shelves
}

// A find is a kind that a search found, with the alias that found it, if its title did not.
type find struct {
	kind  *component.Kind
	alias string
	rank  int
}

// search finds kinds: first by their very title or alias, then by the start of their title or a part of those, and then by their group or topic.
func search(query string, groups []component.Group) []find {
	words := strings.Fields(strings.ToLower(query))
	isExactly := func(text string) bool {
		return strings.EqualFold(strings.ReplaceAll(text, " ", ""), strings.Join(words, ""))
	}
	var found []find
	for _, group := range groups {
		for _, shelf := range shelvesOf(group) {
			for _, kind := range shelf.kinds {
				exact := slices.IndexFunc(kind.Aliases, isExactly)
				partial := slices.IndexFunc(kind.Aliases, func(alias string) bool { return matches(words, alias) })
				switch {
				case isExactly(shortTitle(kind)) || isExactly(kind.Name):
					found = append(found, find{kind, "", 0})
				case exact >= 0:
					found = append(found, find{kind, kind.Aliases[exact], 1})
				case strings.HasPrefix(strings.ToLower(kind.Title), strings.Join(words, " ")):
					found = append(found, find{kind, "", 2})
				case matches(words, kind.Title, kind.Name):
					found = append(found, find{kind, "", 3})
				case partial >= 0:
					found = append(found, find{kind, kind.Aliases[partial], 4})
				case matches(words, append([]string{kind.Title, group.String(), shelf.topic}, kind.Aliases...)...):
					found = append(found, find{kind, "", 5})
				}
			}
		}
	}
	slices.SortStableFunc(found, func(a, b find) int { return a.rank - b.rank })
	return found
}

func matches(words []string, texts ...string) bool {
	all := strings.ToLower(strings.Join(texts, " "))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(all, word) })
}

// adviceFor answers a search for what other tools have a component for, and Sluice needs none.
func adviceFor(query string) string {
	const shortest = 4
	if words := strings.Fields(strings.ToLower(query)); len(query) >= shortest && matches(words, "SimpleCopy broadcast multicast replicate") {
		return "Copying needs no component: an output feeds any number of links."
	}
	return ""
}
