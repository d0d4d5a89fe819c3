package expr

import (
	"bytes"
	"net/mail"
	"strings"

	"sluice/dataflow/column"
)

func init() {
	define("Validity", []*Function{
		readable("IsNumber", "ToDecimal", []string{"IsNumeric", "IsDecimal"}, Example{`IsNumber(" 12.5 ")`, "true"}, Example{`IsNumber("12,5")`, "false"}, Example{`IsNumber("12,5", "0,00")`, "true"}),
		readable("IsInteger", "ToInteger", nil, Example{`IsInteger("007")`, "true"}, Example{`IsInteger(2.5)`, "false"}),
		readable("IsDate", "ToDate", nil, Example{`IsDate("2023-02-29")`, "false"}, Example{`IsDate("29.02.2024", "dd.MM.yyyy")`, "true"}),
		readable("IsDateTime", "ToDateTime", nil, Example{`IsDateTime("2024-01-31 08:05")`, "true"}, Example{`IsDateTime("")`, "false"}),
		{
			Name: "IsEmail", Signature: "IsEmail(text)", Help: "Whether the text is shaped like an e-mail address, with a dot in its domain and no name beside it.",
			Examples: []Example{{`IsEmail("al+x@example.org")`, "true"}, {`IsEmail("al@example")`, "false"}, {`IsEmail("Al <al@example.org>")`, "false"}},
			sql:      `CASE WHEN $1 IS NULL OR NOT contains($1, '@') OR $1 RLIKE r'@[\w-]*\z' THEN false WHEN $1 RLIKE r'^[\w+-]++(?:\.[\w+-]++)*+@[\w-]++(?:\.[\w-]++)++\z' THEN true END`,
			takes:    []param{aText}, gives: column.Boolean, kernel: checking(isEmail),
		}, {
			Name: "IsIban", Signature: "IsIban(text)", Help: "Whether the text is shaped like an IBAN and has the right check digits. Spaces are passed over.",
			Examples: []Example{{`IsIban("GB82 WEST 1234 5698 7654 32")`, "true"}, {`IsIban("GB82 WEST 1234 5698 7654 23")`, "false"}},
			sql:      `(replace($1, ' ') RLIKE r'^[A-Za-z]{2}\d\d[A-Za-z\d]{11,30}\z' AND aggregate(regexp_extract_all(substr(replace($1, ' '), 5) || left(replace($1, ' '), 4), '.', 0), 0, (x, y) -> CAST(x || conv(y, 36, 10) AS INT) % 97) = 1) IS TRUE`, sqlDoubt: "$1 RLIKE '[^ -~]'",
			takes: []param{aText}, gives: column.Boolean, kernel: checking(isIban),
		}, {
			Name: "IsLuhn", Signature: "IsLuhn(text)", Aliases: []string{"IsCardNumber", "Luhn_Check"},
			Help:     "Whether digits end in their Luhn check digit, as card numbers do. Spaces and hyphens are passed over.",
			Examples: []Example{{`IsLuhn("4111 1111 1111 1111")`, "true"}, {`IsLuhn("79927398710")`, "false"}},
			sql:      `($1 RLIKE r'^[ -]*+(?:\d[ -]*+){2,}+\z' AND luhn_check(translate($1, ' -', ''))) IS TRUE`, sqlDoubt: Never,
			takes: []param{aText}, gives: column.Boolean,
			kernel: checking(checkDigit(func(digit, place int) int { return digit + place%2*(digit-digit/5*9) })),
		}, {
			Name: "IsGtin", Signature: "IsGtin(text)", Aliases: []string{"IsEan", "IsUpc", "IsIsbn"},
			Help:     "Whether 8, 12, 13 or 14 digits end in the check digit of a bar code: EAN, UPC or ISBN-13. Spaces and hyphens are passed over.",
			Examples: []Example{{`IsGtin("978-0-306-40615-7")`, "true"}, {`IsGtin("4006381333932")`, "false"}},
			sql:      `(translate($1, ' -', '') RLIKE r'^(?:\d{8}|\d{12,14})\z' AND aggregate(transform(regexp_extract_all(reverse($1), r'\d', 0), (x, y) -> CAST(x AS INT) * (1 + y % 2 * 2)), 0, (x, y) -> x + y) % 10 = 0) IS TRUE`, sqlDoubt: Never,
			takes: []param{aText}, gives: column.Boolean,
			kernel: checking(func(text []byte) bool {
				digits := len(text) - bytes.Count(text, []byte(" ")) - bytes.Count(text, []byte("-"))
				return (digits == 8 || digits >= 12 && digits <= 14) && checkDigit(func(digit, place int) int { return digit + place%2*2*digit })(text)
			}),
		},
	})
}

func readable(name, converter string, aliases []string, examples ...Example) *Function {
	return &Function{
		Name: name, Signature: name + "(value, [format])", Aliases: aliases, Examples: examples,
		Help:  "Whether " + converter + " makes a value of it, with no error. Null and blank text give false.",
		takes: []param{anyValue, aText}, defaults: []*Expr{Text("")},
		bind: func(e *Expr) error {
			converted, err := Call(converter, e.Args...)
			if err != nil {
				return err
			}
			e.Args = []*Expr{e.Args[0], converted}
			return meaning("IsNotNull(a) and IsNotNull(IfError(b))")(e) // the value's own errors still count
		},
	}
}

func checking(valid func([]byte) bool) kernel {
	return condition(func(r *row) { r.setBool(valid(r.text(0))) })
}

func isEmail(text []byte) bool {
	address, err := mail.ParseAddress(string(text))
	return err == nil && address.Address == string(text) && bytes.Contains(text[bytes.LastIndexByte(text, '@'):], []byte("."))
}

func isIban(text []byte) bool {
	const alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	iban := strings.ToUpper(strings.Join(strings.Fields(string(text)), ""))
	if len(iban) < 15 || len(iban) > 34 || min(iban[0], iban[1]) < 'A' || max(iban[2], iban[3]) > '9' {
		return false
	}
	rest := 0
	for _, c := range iban[4:] + iban[:4] {
		switch value := strings.IndexRune(alphabet, c); {
		case value < 0:
			return false
		case value < 10:
			rest = (10*rest + value) % 97
		default:
			rest = (100*rest + value) % 97
		}
	}
	return rest == 1
}

// checkDigit tests that weighted digits add up to a multiple of ten. Places count from 0 at the right.
func checkDigit(weighted func(digit, place int) int) func([]byte) bool {
	return func(text []byte) bool {
		sum, place := 0, 0
		for i := len(text) - 1; i >= 0; i-- {
			switch c := text[i]; {
			case c >= '0' && c <= '9':
				sum, place = sum+weighted(int(c-'0'), place), place+1
			case c != ' ' && c != '-':
				return false
			}
		}
		return place > 1 && sum%10 == 0
	}
}
