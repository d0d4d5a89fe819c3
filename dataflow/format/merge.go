package format

import (
	"slices"
	"strings"

	"sluice/dataflow/column"
)

// Merge returns a layout that holds the values of two, with fields matched as a
// header's names are. Where no other type holds both, it is text.
func Merge(all, next column.Layout) column.Layout {
	merged := slices.Clone(all)
	for i, at := range MatchNames(next, all.Names()) {
		if at < 0 {
			merged = append(merged, next[i])
		} else {
			merged[at] = mergeField(merged[at], next[i])
		}
	}
	return merged
}

// lift makes a single value the only item, or the own text, of another file's nested type.
func lift(f column.Field, other column.Type) column.Field {
	own := slices.IndexFunc(other.Fields(), func(f column.Field) bool { return f.Path == column.SelfPath })
	switch {
	case f.Type.Kind == column.Member && other.Kind == column.Collection:
		f.Type = f.Type.Collection()
	case !f.Type.Kind.IsNested() && !f.Empty && own >= 0:
		f.Type, f.Format = other.WithFields(column.Layout{{Name: other.Fields()[own].Name, Type: f.Type, Format: f.Format, Path: column.SelfPath}}), ""
	}
	return f
}

func mergeField(a, b column.Field) column.Field {
	a, b = lift(a, b.Type), lift(b, a.Type)
	common, ok := column.ExactCommon(a.Type, b.Type)
	switch {
	case b.Empty:
	case a.Empty:
		b.Name = a.Name
		return b
	case a.Type.Kind == b.Type.Kind && a.Type.Kind.IsNested():
		a.Type = a.Type.WithFields(Merge(a.Type.Fields(), b.Type.Fields()))
	case !ok || !signsAgree(a, b):
		a.Type, a.Format = column.Text.Type(), ""
	default:
		if a.Type = common; a.Format == "" || signOf(b) != "" {
			a.Format = b.Format
		}
	}
	return a
}

// signOf is the currency or the percent sign in a number's format.
func signOf(f column.Field) string {
	if !f.Type.Kind.IsNumber() {
		return ""
	}
	return strings.Trim(f.Format, "#0.,'’ ")
}

// signsAgree holds for the numbers that one column could have: no two currencies, and no percentages among others.
func signsAgree(a, b column.Field) bool {
	x, y := signOf(a), signOf(b)
	return x == y || x+y != "%" && (x == "" || y == "")
}

// Adopt returns one file's fields, in its own spelling, with the types that Merge gave them.
func Adopt(own, all column.Layout) column.Layout {
	own = slices.Clone(own)
	for i, at := range MatchNames(own, all.Names()) {
		own[i] = lift(own[i], all[at].Type)
		switch field, to := &own[i], all[at]; {
		case field.Empty:
			field.Type, field.Format = to.Type, to.Format
		case to.Type.Kind.IsNested():
			fields := Adopt(field.Type.Fields(), to.Type.Fields())
			for j, at := range MatchNames(fields, to.Type.Fields().Names()) {
				if name := to.Type.Fields()[at].Name; name != fields[j].Name && fields[j].Path == "" {
					fields[j].Path = fields[j].Name
				}
				fields[j].Name = to.Type.Fields()[at].Name
			}
			field.Type = to.Type.WithFields(fields)
		case to.Type.Kind == column.Text:
			field.Type, field.Format = to.Type, ""
		default:
			field.Type = to.Type
		}
	}
	return own
}

// Differences lists the fields of several files that one does not have, and those of
// its own that became text, at any depth and by their dotted names.
func Differences(own, all column.Layout) (lacking []string, retyped column.Layout) {
	var compare func(own, all column.Layout, within string)
	compare = func(own, all column.Layout, within string) {
		for i, c := range MatchNames(all, own.Names()) {
			switch to := all[i]; {
			case c < 0:
				lacking = append(lacking, within+to.Name)
			case own[c].Empty || own[c].Type == to.Type:
			case to.Type.Kind == column.Text:
				retyped = append(retyped, column.Field{Name: within + to.Name, Type: own[c].Type, Format: own[c].Format})
			case to.Type.Kind.IsNested():
				compare(lift(own[c], to.Type).Type.Fields(), to.Type.Fields(), within+to.Name+".")
			}
		}
	}
	compare(own, all, "")
	return lacking, retyped
}

// Respell returns a sample's layout with the formats that were proposed for
// another file, or an error if a field of that file needs another type.
func Respell(sample column.Layout, file File, own Proposal) (column.Layout, error) {
	layout, name, cause := respell(sample, own.Layout, "")
	if cause == "" {
		return layout, nil
	}
	if i := slices.IndexFunc(own.Doubts, func(doubt column.Message) bool { return doubt.Field == name }); i >= 0 {
		cause += " (" + own.Doubts[i].Cause + ")"
	}
	return nil, column.Message{File: file.Label(), Field: name, Cause: cause + "; save a layout that says how to read it, or read the files by a wildcard"}
}

func respell(sample, own column.Layout, within string) (layout column.Layout, name, cause string) {
	layout, columns := slices.Clone(sample), MatchNames(sample, own.Names())
	byPosition := within == "" && len(own) == len(sample) && !slices.ContainsFunc(columns, func(c int) bool { return c >= 0 }) // as without a header
	for i, c := range columns {
		if byPosition {
			c = i
		}
		field := &layout[i]
		if c < 0 || own[c].Empty || field.Type.Kind == column.Text {
			continue
		}
		found := lift(own[c], field.Type)
		merged := mergeField(*field, found).Type
		switch {
		case field.Type.Kind.IsNested() && found.Type.Kind == field.Type.Kind:
			fields, name, cause := respell(field.Type.Fields(), found.Type.Fields(), within+field.Name+".")
			if cause != "" {
				return nil, name, cause
			}
			field.Type = field.Type.WithFields(fields)
		case merged == field.Type || merged.Kind == column.Decimal: // where a value with too many places is a record error
			field.Format = found.Format
		default:
			return nil, within + field.Name, "it is " + Phrase(own[c]) + " here, but " + Phrase(*field) + " in the sample"
		}
	}
	return layout, "", ""
}

// Phrase names a field's type, and for a number its format.
func Phrase(f column.Field) string {
	if f.Format != "" && f.Type.Kind.IsNumber() {
		return f.Type.Kind.Phrase() + " in the format " + f.Format
	}
	return f.Type.Kind.Phrase()
}
