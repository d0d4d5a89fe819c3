package column

import (
	"math"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

// onEachProcessor runs a test with the wide instructions, where there are any, and without.
func onEachProcessor(t *testing.T, test func(random *rand.Rand)) {
	t.Helper()
	had := HasAVX2
	defer func() { HasAVX2 = had }()
	for _, HasAVX2 = range []bool{had, false} {
		test(rand.New(rand.NewPCG(1, 2)))
	}
}

func TestWholeVectorsOfNumbers(t *testing.T) {
	plain := regexp.MustCompile(`^-?(\d+\.?\d*|\.\d+)$`)
	onEachProcessor(t, func(random *rand.Rand) {
		for round := range 3000 {
			scale, longest := []int{0, 0, 1, 2, 2, 5, 6, 7, 8, 19, 25}[round%11], []int{3, 5, 7, 8, 22}[round%5]
			cells := make([]string, random.IntN(60))
			for i := range cells {
				cell := strconv.AppendUint(strconv.AppendUint(nil, random.Uint64()|1<<63, 10), random.Uint64()|1<<63, 10)[2:][:random.IntN(longest+1)]
				if at := len(cell) - 1 - random.IntN(scale+1); at >= 0 && scale > 0 && random.IntN(3) > 0 {
					cell[at] = '.'
				}
				if len(cell) > 0 && random.IntN(4) == 0 {
					cell[0] = '-'
				}
				if len(cell) > 0 && random.IntN(40) == 0 {
					cell[random.IntN(len(cell))] = "-./:x\xff"[random.IntN(6)]
				}
				cells[i] = string(cell)
			}
			from, failed, reading := texts(cells...), map[int]bool{}, Conversion{To: DecimalType(scale)}
			if round%3 == 0 {
				reading.Spelling, _ = NewSpelling(Decimal, "0,00")
				copy(from.Bytes, strings.ReplaceAll(string(from.Bytes), ".", ","))
				for i, cell := range cells {
					if len(cell) > 1 && strings.HasSuffix(cell, "-") { // which that spelling takes for a sign
						cells[i] = cell[:len(cell)-1] + "x"
						from.Text(i)[len(cell)-1] = 'x'
					} else if cell == "-" { // and this for zero
						cells[i], from.Text(i)[0] = "x", 'x'
					}
				}
			}
			for i, cell := range cells {
				if cell == "" && random.IntN(2) == 0 {
					from.SetNull(i)
				}
			}
			to := reading.Apply(new(Arena), from, func(row int, _, _ string) { failed[row] = true })
			back := Spelling{}.Write(new(Arena), to)
			for i, cell := range cells {
				want := ""
				if r, _ := new(big.Rat).SetString(cell); plain.MatchString(cell) {
					if text, fits := spelled(r, scale, false); fits {
						if rounded, _ := new(big.Rat).SetString(text); rounded.Cmp(r) == 0 {
							want = text
						}
					}
				}
				if got := back.String(i); got != want || failed[i] != (want == "" && cell != "") || to.IsNull(i) != (want == "") {
					t.Fatalf("%q at scale %d gives %q, want %q", cell, scale, got, want)
				}
			}
		}
	})
}

func TestWritingIntegersAtTheirBorders(t *testing.T) {
	values := []int64{math.MinInt64, math.MaxInt64, 0, 0}
	for n := int64(1); n < 1e18; n *= 10 {
		values = append(values, n-1, n-1, n-1, n-1, n, n, n, n, 1-n, 1-n, 1-n, 1-n, -n, -n, -n, -n)
	}
	onEachProcessor(t, func(*rand.Rand) {
		for scale := range 21 {
			unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
			for i := 0; i < len(values); i += 4 {
				got := Spelling{}.Write(new(Arena), &Vector{Type: DecimalType(scale), Values: values[i : i+4]}).String(0)
				if want := new(big.Rat).SetFrac(big.NewInt(values[i]), unit).FloatString(scale); got != want {
					t.Fatalf("got %s, want %s", got, want)
				}
			}
		}
	})
}

func TestFloatsAgreeWithStrconv(t *testing.T) {
	onEachProcessor(t, func(random *rand.Rand) {
		floats, cells := new(Arena).Vector(Float.Type(), 300_000), []string{}
		for i := range floats.Values {
			f := math.Ldexp(1+random.Float64(), random.IntN(76)-20) * float64(1-i%2*2)
			if i%3 == 0 { // with few digits, or few bits
				f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'e', random.IntN(16), 64), 64)
			} else if i%7 == 0 {
				f = math.Float64frombits(math.Float64bits(f) &^ (1<<random.IntN(53) - 1))
			}
			floats.SetFloat(i, f)
			if cells = append(cells, strconv.FormatFloat(f, 'f', 6+random.IntN(14), 64)); i%11 == 0 { // halfway between two floats, or nearly
				cells[i] = strconv.FormatUint((random.Uint64()>>11|1<<53|1)<<random.IntN(10)+random.Uint64N(3)-1, 10)
			}
		}
		written := Spelling{}.Write(new(Arena), floats)
		read, _ := convert(Conversion{To: Float.Type()}, texts(cells...))
		for i, cell := range cells {
			f := floats.Float(i)
			if want := strconv.FormatFloat(f, 'f', -1, 64); math.Abs(f) >= 1e-6 && (written.String(i) != want || string(AppendFloat(nil, f)) != want) {
				t.Fatalf("wrote %s and %s, want %s", written.String(i), AppendFloat(nil, f), want)
			}
			if want, _ := strconv.ParseFloat(cell, 64); read.Float(i) != want {
				t.Fatalf("read %s as %v", cell, read.Float(i))
			}
		}
	})
}

func TestWholeVectorsOfDates(t *testing.T) {
	var cells []string
	for day := int64(FirstDay); day <= LastDay; day += 1 + max(day, -day)/20_000*7 {
		cells = append(cells, time.Unix(day*86400, 0).UTC().Format(time.DateOnly), "", time.Unix(day*86400, 0).UTC().Format("2006-01-")+strconv.Itoa(29+int(day&3)))
	}
	cells = append(cells, "0000-01-01", "2024-00-10", "2024-13-10", "2024-01-00", "2024-01-1x", "2024/01/10")
	from := texts(cells...)
	from.SetNull(1)
	to, _ := convert(Conversion{To: Date.Type()}, from)
	back := Spelling{}.Write(new(Arena), to)
	for i, cell := range cells {
		want, err := time.Parse(time.DateOnly, cell)
		if valid := err == nil && want.Year() > 0; to.IsNull(i) == valid || valid && (to.Values[i] != want.Unix()/86400 || back.String(i) != cell) {
			t.Fatalf("%q gives day %d, written %q", cell, to.Values[i], back.String(i))
		}
	}
}

func TestDatesInFixedPlaces(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 9))
	for pattern, layout := range map[string]string{
		"dd.MM.yyyy": "02.01.2006", "MM/dd/yyyy": "01/02/2006", "yyyy/MM/dd": "2006/01/02", "dd-MM-yyyy HH:mm:ss": "02-01-2006 15:04:05", "": time.DateTime,
	} {
		kind := []Kind{Date, DateTime}[Bool(len(layout) > 10)]
		spelling, _ := NewSpelling(kind, pattern)
		cells := make([]string, 20_000)
		for i := range cells {
			cell := []byte(time.Unix(random.Int64N(8e9)-3e9, 0).UTC().Format(layout))
			if i%2 == 0 {
				cell[random.IntN(len(cell))] = "0123456789x"[random.IntN(11)]
			}
			cells[i] = string(cell)
		}
		to, _ := convert(Conversion{To: kind.Type(), Spelling: spelling}, texts(cells...))
		for i, cell := range cells {
			want, err := time.Parse(layout, cell)
			if valid := err == nil && want.Year() > 0; to.IsNull(i) == valid || valid && !GoTime(kind, to.Values[i]).Equal(want) {
				t.Fatalf("%q as %q gives %s", cell, pattern, to.String(i))
			}
		}
	}
}
