package act

import (
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/expr"
	"sluice/dataflow/profile"
)

// mostListed is how many values an expression may list and still be read.
const mostListed = 200

// EvenOut takes outer and duplicate whitespace out of the column, and its accents if they split values.
// Where letter case splits them, it gives all the case that most records have. If that would make up
// a spelling, as Llp for LLP, only the split values change, each to its commonest.
func EvenOut(of profile.Profile) Action {
	removals, unknown := []string{"outer-whitespace", "duplicate-whitespace"}, of.Distinct > profile.MostCompared
	tidy := expr.Cleaning{LeadingWhitespace: true, TrailingWhitespace: true, DuplicateWhitespace: true}
	if tidy.Accents = unknown || splitAfter(of.Spellings, inCase(tidy, expr.FoldedCase)) != nil; tidy.Accents {
		removals = append(removals, "accents")
	}
	var letters, formula dataflow.Value
	split := splitAfter(of.Spellings, tidy)
	if name, fits := usualCase(of, tidy); unknown || split != nil {
		if letters = dataflow.Text(name); !fits && len(split) <= mostListed {
			letters, formula = dataflow.Value{}, dataflow.Text(commonestSpellings(split, tidy))
		}
	}
	return Action{Name: "Even Out Spelling", kind: "cleanse", title: "Cleanse", amend: func(settings dataflow.Value, at target) (dataflow.Value, bool) {
		own, fields, removed := names([]string{at.field.Name}), settings.Get("fields"), settings.Get("remove")
		wanted := (dataflow.Value{}).With("fields", fields).With("remove", names(removals)).With("case", letters).With("expression", formula)
		if len(fields.Items) > 0 && settings.Equal(wanted) {
			if !slices.ContainsFunc(fields.Items, own.Items[0].Equal) { // it does just this, to other fields
				fields = dataflow.ListOf(slices.Concat(fields.Items, own.Items)...)
			}
			return settings.With("fields", fields), true
		}
		all := slices.Clone(removed.Items)
		for _, removal := range names(removals).Items {
			if !slices.ContainsFunc(all, removal.Equal) {
				all = append(all, removal)
			}
		}
		isAlone := fields.Equal(own) && removed.Shape != dataflow.Scalar && settings.Get("find").IsAbsent() && settings.Get("expression").IsAbsent()
		edited := settings.With("fields", own).With("remove", dataflow.ListOf(all...)).With("expression", formula)
		if !letters.IsAbsent() {
			edited = edited.With("case", letters)
		}
		return edited, settings.IsAbsent() || isAlone
	}}
}

func inCase(c expr.Cleaning, letters expr.Case) expr.Cleaning {
	c.Case = letters
	return c
}

func cleaned(text string, c expr.Cleaning) string {
	return expr.Clean(expr.Text(text), c).Value.String(0)
}

// splitAfter lists the sets that a cleaning leaves with several spellings.
func splitAfter(sets [][]profile.Value, c expr.Cleaning) (split [][]profile.Value) {
	for _, set := range sets {
		if slices.ContainsFunc(set[1:], func(v profile.Value) bool { return cleaned(v.Text, c) != cleaned(set[0].Text, c) }) {
			split = append(split, set)
		}
	}
	return split
}

// usualCase is the one that most records have. It fits if each known set has a spelling in it.
func usualCase(of profile.Profile, tidy expr.Cleaning) (usual string, fits bool) {
	sets, most := of.Spellings, int64(-1)
	if sets == nil {
		sets = [][]profile.Value{of.Commonest}
	}
	for _, c := range []struct {
		name    string
		letters expr.Case
	}{{"upper", expr.UpperCase}, {"title", expr.TitleCase}, {"lower", expr.LowerCase}} {
		records, everywhere := int64(0), true
		for _, set := range sets {
			before := records
			for _, v := range set {
				if cleaned(v.Text, inCase(tidy, c.letters)) == cleaned(v.Text, tidy) {
					records += v.Records
				}
			}
			everywhere = everywhere && records > before
		}
		if records > most {
			usual, fits, most = c.name, everywhere || of.Spellings == nil, records
		}
	}
	return usual, fits
}

// commonestSpellings is the expression that gives the values of each set its first.
func commonestSpellings(sets [][]profile.Value, tidy expr.Cleaning) string {
	var cases []string
	for _, set := range sets {
		for _, v := range set {
			one := expr.QuoteText(cleaned(v.Text, inCase(tidy, expr.UpperCase))) + ", " + expr.QuoteText(cleaned(set[0].Text, tidy))
			if !slices.Contains(cases, one) {
				cases = append(cases, one)
			}
		}
	}
	return "Switch(Upper($FieldValue),\n  " + strings.Join(cases, ",\n  ") + ",\n  $FieldValue)"
}
