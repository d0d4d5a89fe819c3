package expr

import (
	"github.com/agnivade/levenshtein"
	"github.com/zeebo/xxh3"

	"sluice/dataflow/column"
)

// longestCompared bounds texts whose comparison takes the product of their lengths.
const longestCompared = 10_000

func init() {
	define("Similarity", []*Function{{
		Name: "EditDistance", Signature: "EditDistance(text, other)", Aliases: []string{"Levenshtein"},
		Help:     "How many characters must be inserted, deleted or replaced to turn one text into the other. Each may have up to 10,000 bytes.",
		Examples: []Example{{`EditDistance("kitten", "sitting")`, "3"}, {`EditDistance("Zoë", "Zoe")`, "1"}},
		takes:    []param{aText, aText}, gives: column.Integer, fails: true,
		each: func(r *row) {
			if max(len(r.text(0)), len(r.text(1))) > longestCompared {
				r.fail("the text is too long to compare: the limit is 10,000 bytes")
				return
			}
			r.setInteger(int64(levenshtein.ComputeDistance(string(r.text(0)), string(r.text(1)))))
		},
	}})

	define("Hashes and encodings", []*Function{{
		Name: "HashCode", Signature: "HashCode(value, ...)", Aliases: []string{"Hash", "Checksum"},
		Help:     "An integer from 0 up that is the same for equal values, on every machine. It is the upper 63 bits of the XXH3 of the values' plain texts, without trailing zeros and with a zero byte between them; a null is the byte 255. It keeps no secret.",
		Examples: []Example{{`HashCode("")`, "1622210670741801569"}, {`HashCode(1.50, "a") = HashCode(1.5, "a")`, "true"}},
		takes:    []param{anyValue}, repeats: true, gives: column.Integer,
		kernel: everyRow(func(r *row) {
			buffer := cached[[]byte](r.step)
			text := (*buffer)[:0]
			for _, v := range r.in {
				switch {
				case v.IsNull(r.i):
					text = append(text, 255)
				case v.Type.Kind == column.Decimal:
					text = v.Dec(r.i).Trim().Append(text)
				default:
					text = column.Spelling{}.Append(text, v, r.i)
				}
				text = append(text, 0)
			}
			*buffer = text
			r.setInteger(int64(xxh3.Hash(text[:len(text)-1]) >> 1))
		}),
	}})
}
