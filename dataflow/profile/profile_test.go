package profile_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sluice/dataflow/column"
	"sluice/dataflow/profile"
)

// A field is one column, in batches. "null" is null.
type field struct {
	column.Type
	texts []string
	batch int
}

func (f field) Types() []column.Type { return []column.Type{f.Type} }

func (f field) Column(_ context.Context, _ int, visit func(*column.Vector)) error {
	for texts := range slices.Chunk(f.texts, f.batch) {
		var a column.Arena
		v := a.Vector(column.Text.Type(), len(texts))
		for i, text := range texts {
			if v.SetText(i, []byte(text)); text == "null" {
				v.SetNull(i)
			}
		}
		visit(column.Conversion{To: f.Type}.Apply(&a, v, func(_ int, text, cause string) { panic(text + cause) }))
	}
	return nil
}

func profileOf(t *testing.T, f field) profile.Profile {
	profiles, err := profile.Of(t.Context(), f, len(f.texts))
	if err != nil {
		t.Fatal(err)
	}
	return profiles[0]
}

func TestSmallFields(t *testing.T) {
	const huge = "99999999999999999999.00"
	for _, c := range []struct {
		column.Type
		texts string
		want  profile.Profile
	}{
		{column.Integer.Type(), "null|null", profile.Profile{Records: 2, Nulls: 2, Commonest: []profile.Value{}}},
		{column.Boolean.Type(), "true|null|true|false", profile.Profile{Records: 4, Nulls: 1, Distinct: 2, Commonest: []profile.Value{{"true", 2}, {"false", 1}}}},
		{column.DecimalType(2), "1.5|-3|1.50|" + huge + "|0", profile.Profile{
			Records: 5, Distinct: 4, Least: "-3.00", Greatest: huge, Commonest: []profile.Value{{"1.50", 2}, {"-3.00", 1}, {"0.00", 1}, {huge, 1}},
		}},
		{column.Text.Type(), "Zoe|Québec|null|QUEBEC |apple|Québec", profile.Profile{
			Records: 6, Nulls: 1, Distinct: 4, Least: "apple", Greatest: "Zoe", Shortest: 3, Longest: 7,
			Commonest:  []profile.Value{{"Québec", 2}, {"QUEBEC ", 1}, {"Zoe", 1}, {"apple", 1}},
			Lookalikes: [][]profile.Value{{{"Québec", 2}, {"QUEBEC ", 1}}},
			Spellings:  [][]profile.Value{{{"Québec", 2}, {"QUEBEC ", 1}}, {{"Zoe", 1}}, {{"apple", 1}}},
		}},
	} {
		if diff := cmp.Diff(c.want, profileOf(t, field{c.Type, strings.Split(c.texts, "|"), 2})); diff != "" {
			t.Errorf("%s:\n%s", c.texts, diff)
		}
	}
}

func TestHistogram(t *testing.T) {
	texts := []string{"null", "100", "100"}
	for n := 1; n <= 52; n++ {
		texts = append(texts, fmt.Sprint(n))
	}
	want := make([]profile.Bin, 20)
	for i := range 10 {
		want[i] = profile.Bin{Least: fmt.Sprint(5*i + 1), Greatest: fmt.Sprint(5*i + 5), Records: 5}
	}
	want[10], want[19] = profile.Bin{Least: "51", Greatest: "52", Records: 2}, profile.Bin{Least: "100", Greatest: "100", Records: 2}
	for _, kind := range []column.Kind{column.Integer, column.Decimal, column.Float} {
		if diff := cmp.Diff(want, profileOf(t, field{kind.Type(), texts, 7}).Histogram); diff != "" {
			t.Errorf("%s:\n%s", kind, diff)
		}
	}
}

func TestVeryManyValues(t *testing.T) {
	var texts []string
	for n := range 700_000 {
		texts = append(texts, fmt.Sprint("value ", n))
	}
	texts = append(texts, slices.Repeat([]string{"late"}, 500)...)
	p := profileOf(t, field{column.Text.Type(), texts, 5000})
	if !p.Estimated || math.Abs(float64(p.Distinct)/700_001-1) > 0.01 || p.Commonest[0] != (profile.Value{Text: "late", Records: 500}) {
		t.Errorf("got %+v", p)
	}
}
