package expr

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/language"

	"sluice/dataflow/column"
)

func init() {
	const given = " The country is a code of ISO 3166 or a name, in any letter case; another text is an error."
	define("Countries", []*Function{{
		Name: "CountryCode", Signature: "CountryCode(country)", Aliases: []string{"Alpha2", "Iso2"}, Help: "The two letters for a country." + given,
		Examples: []Example{{`CountryCode("Deutschland")`, "DE"}, {`CountryCode("cote d'ivoire")`, "CI"}, {`CountryCode("U.K.")`, "GB"}, {`CountryCode("040")`, "AT"}},
		sqlOf:    countrySQL,
		takes:    []param{aText}, gives: column.Text, fails: true, each: ofCountry(language.Region.String),
	}, {
		Name: "CountryCode3", Signature: "CountryCode3(country)", Aliases: []string{"Alpha3", "Iso3"}, Help: "The three letters for a country." + given,
		Examples: []Example{{`CountryCode3("Switzerland")`, "CHE"}},
		sqlOf:    countrySQL,
		takes:    []param{aText}, gives: column.Text, fails: true, each: ofCountry(language.Region.ISO3),
	}, {
		Name: "CountryNumber", Signature: "CountryNumber(country)", Help: "The three digits for a country, as text." + given,
		Examples: []Example{{`CountryNumber("BR")`, "076"}},
		sqlOf:    countrySQL,
		takes:    []param{aText}, gives: column.Text, fails: true, each: ofCountry(countryNumber),
	}, {
		Name: "CountryName", Signature: "CountryName(country, [locale])", Help: "A country's everyday name, in English or in de, es, fr, it, nl or pt." + given,
		Examples: []Example{{`CountryName("USA")`, "United States"}, {`CountryName("at", "de")`, "Österreich"}, {`CountryName("SZ")`, "Eswatini"}},
		sqlOf:    countrySQL,
		takes:    []param{aText, aText}, defaults: []*Expr{Text("en")}, gives: column.Text, fails: true,
		bind: func(e *Expr) error {
			v, err := vocabularyOf(e, 1)
			e.kernel = eachRow(ofCountry(func(country language.Region) string {
				name := v.countries.Regions().Name(country)
				if newer, ok := renamed[name]; ok {
					return newer
				}
				return name
			}))
			return err
		},
	}, {
		Name: "Continent", Signature: "Continent(country)", Help: "Africa, Americas, Antarctica, Asia, Europe or Oceania, as the United Nations group countries." + given,
		Examples: []Example{{`Continent("Mexico")`, "Americas"}, {`Continent("CY")`, "Asia"}},
		sqlOf:    countrySQL,
		takes:    []param{aText}, gives: column.Text, fails: true, each: ofCountry(continent),
	}, {
		Name: "IsCountry", Signature: "IsCountry(text)", Help: "Whether CountryCode knows the text.",
		Examples: []Example{{`IsCountry("España")`, "true"}, {`IsCountry("EU")`, "false"}},
		sqlOf:    countrySQL,
		takes:    []param{aText}, gives: column.Boolean,
		kernel: checking(func(text []byte) bool { _, known := countries()[countryKey(string(text))]; return known }),
	}})
}

// renamed has the names that changed after the tables of x/text were made.
var renamed = map[string]string{
	"Swaziland": "Eswatini", "Swasiland": "Eswatini", "Suazilandia": "Esuatini", "Suazilândia": "Essuatíni", "Turkey": "Türkiye",
	"Macedonia": "North Macedonia", "Mazedonien": "Nordmazedonien", "Macédoine": "Macédoine du Nord", "Repubblica di Macedonia": "Macedonia del Nord",
	"Macedonië": "Noord-Macedonië", "Macedônia": "Macedônia do Norte",
}

// otherNames are common in English, and are not those of the tables.
var otherNames = map[string]string{
	"US": "United States of America", "GB": "UK;Great Britain", "RU": "Russian Federation", "CZ": "Czech Republic", "AE": "UAE",
	"KR": "Republic of Korea;Korea, Republic of", "CI": "Ivory Coast", "CV": "Cabo Verde", "MM": "Myanmar;Burma", "HK": "Hong Kong", "MO": "Macao;Macau",
	"CD": "Democratic Republic of the Congo;DR Congo", "CG": "Republic of the Congo", "PS": "Palestine", "TL": "East Timor", "VA": "Holy See", "NL": "The Netherlands",
}

// countryKey leaves only what tells names apart.
func countryKey(name string) string {
	name = strings.ReplaceAll(strings.ToLower(withoutAccents(name)), "&", "and")
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return c
		}
		return -1
	}, strings.ReplaceAll(name, "saint ", "st"))
}

// countries has every code and name by its key, less names that mean two countries.
var countries = sync.OnceValue(func() map[string]language.Region {
	const former = "AN BU CS DD FX NT SU TP YD YU ZR"
	all, ambiguous := map[string]language.Region{}, []string{""}
	for i := range 26 * 26 {
		code := string([]byte{'A' + byte(i/26), 'A' + byte(i%26)})
		country, err := language.ParseRegion(code)
		if err != nil || !country.IsCountry() || country.M49() == 0 || country.Canonicalize() != country || strings.Contains(former, code) {
			continue
		}
		names := append(strings.Split(otherNames[code], ";"), code, country.ISO3(), countryNumber(country), fmt.Sprint(country.M49()))
		for _, v := range vocabularies {
			name := v.countries.Regions().Name(country)
			names = append(names, name, renamed[name])
		}
		for _, name := range names {
			key := countryKey(name)
			if other, taken := all[key]; taken && other != country {
				ambiguous = append(ambiguous, key)
			}
			all[key] = country
		}
	}
	for _, key := range ambiguous {
		delete(all, key)
	}
	return all
})

func countryNumber(country language.Region) string { return fmt.Sprintf("%03d", country.M49()) }

func continent(country language.Region) string {
	if country.String() == "AQ" {
		return "Antarctica"
	}
	for _, code := range []string{"002", "019", "142", "150"} {
		if group := language.MustParseRegion(code); group.Contains(country) {
			return vocabularies["en"].countries.Regions().Name(group)
		}
	}
	return "Oceania"
}

// ofCountry remembers its answers, as a column has few different countries.
func ofCountry(describe func(language.Region) string) func(*row) {
	const mostRemembered = 10_000
	return func(r *row) {
		answers := cached[map[string]string](r.step)
		answer, known := (*answers)[string(r.text(0))]
		if !known {
			text := string(r.text(0))
			if country, ok := countries()[countryKey(text)]; ok {
				answer = describe(country)
			}
			if *answers == nil || len(*answers) == mostRemembered {
				*answers = map[string]string{}
			}
			(*answers)[text] = answer
		}
		switch {
		case answer != "":
			r.setString(answer)
		case wordCount(r.text(0)) == 0:
			r.setNull()
		default:
			r.fail(column.Quote(string(r.text(0))) + " is not the code or the name of a country")
		}
	}
}

// countrySQL has the call's own kernel answer for every key, and looks up the key of Latin text among those.
func countrySQL(e *Expr) string {
	keys := slices.Sorted(maps.Keys(countries()))
	a, call := new(column.Arena), *e
	given := a.Vector(column.Text.Type(), len(keys))
	for i, key := range keys {
		given.SetText(i, []byte(key))
	}
	call.Args = slices.Concat([]*Expr{Column(0, given.Type)}, e.Args[1:])
	answers := call.Evaluator().Eval(a, &column.Batch{Len: len(keys), Columns: []*column.Vector{given}}, func(int, string, string) {})
	var table, accented, plain string
	for i, key := range keys {
		table += "|" + key + "=" + answers.String(i)
	}
	for c := 'à'; c <= 'ÿ'; c++ {
		accented, plain = accented+string(c), plain+withoutAccents(string(c))
	}
	key := fmt.Sprintf(`regexp_replace(replace(replace(translate(lower($1), %s, %s), '&', 'and'), 'saint ', 'st'), r'[^\pL\d]', '')`, textSQL(accented), textSQL(plain))
	answer := fmt.Sprintf(`nullif(substring_index(substring_index(%s, '|' || %s || '=', -1), '|', 1), '')`, textSQL(table), key)
	if e.Type.Kind == column.Boolean {
		answer += " IS NOT NULL"
	}
	return `IF($1 RLIKE r'[^ -~\xc0-\xff]', NULL, ` + answer + ")"
}
