package expr

import (
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // for machines that have no zones of their own

	"sluice/dataflow/column"
)

// serialEpoch is the day 0 of spreadsheets, as seen from firstSerial on. Before that they count a 29 February 1900.
const (
	serialEpoch = -25569
	firstSerial = 61
)

func init() {
	define("Times", []*Function{{
		Name: "Time", Signature: "Time(hour, minute, [second])", Aliases: []string{"MakeTime"}, Help: "The time of day with these parts.",
		Examples: []Example{{`Time(8, 5)`, "08:05:00"}},
		sql:      "IF($1 BETWEEN 0 AND 23 AND $2 BETWEEN 0 AND 59 AND $3 BETWEEN 0 AND 59, ($1 * 3600 + $2 * 60 + $3) * 1000000, NULL)",
		takes:    []param{anInteger, anInteger, anInteger}, defaults: []*Expr{Integer(0)}, gives: column.Time, fails: true,
		each: func(r *row) {
			if r.within(0, 0, 23, "hour") && r.within(1, 0, 59, "minute") && r.within(2, 0, 59, "second") {
				r.setInteger(r.integer(0)*column.Hour + r.integer(1)*column.Minute + r.integer(2)*column.Second)
			}
		},
	}, {
		Name: "TimeOf", Signature: "TimeOf(datetime)", Help: "The time of day, without the date.",
		Examples: []Example{{`TimeOf("2024-01-31 20:05:09")`, "20:05:09"}},
		sql:      "$clock1",
		takes:    []param{aClock}, gives: column.Time, each: func(r *row) { r.setInteger(r.clock()) },
	}, {
		Name: "DateTime", Signature: "DateTime(date, time)", Aliases: []string{"Timestamp"}, Help: "A date at a time of day.",
		Examples: []Example{{`DateTime("2024-01-31", "08:05")`, "2024-01-31 08:05:00"}},
		sql:      "$days1 * 86400000000 + $2",
		takes:    []param{aDate, aTime}, gives: column.DateTime, each: func(r *row) { r.setInteger(r.days(0)*column.Day + r.integer(1)) },
	},
		adding("Hours", column.Hour, `AddHours("2024-01-31 23:00", 1.5)`, "2024-02-01 00:30:00"),
		adding("Minutes", column.Minute, `AddMinutes("23:50", 20)`, "00:10:00"),
		adding("Seconds", column.Second, `AddSeconds(Date(2024, 1, 1), -1)`, "2023-12-31 23:59:59"),
		between("Hours", column.Hour, `HoursBetween("2024-01-31 22:00", "2024-02-01 06:30")`, "8.5"),
		between("Minutes", column.Minute, `MinutesBetween("09:00", "08:15")`, "-45"),
		between("Seconds", column.Second, `SecondsBetween("08:00:00", "08:01:30.25")`, "90.25"),
		{
			Name: "FloorTime", Signature: "FloorTime(datetime, minutes)", Aliases: []string{"Date_Trunc", "Time_Bucket"},
			Help:     "The start of the interval that a time falls in, where each day is cut into intervals of so many minutes.",
			Examples: []Example{{`FloorTime("2024-01-31 08:44:59", 15)`, "2024-01-31 08:30:00"}},
			sql:      "IF($2 BETWEEN 1 AND 1440, $1 - $clock1 % ($2 * 60000000), NULL)",
			takes:    []param{aClock, anInteger}, fails: true, bind: typeOfFirst,
			each: func(r *row) {
				if r.within(1, 1, 24*60, "interval") {
					r.setInteger(r.integer(0) - r.clock()%(r.integer(1)*column.Minute))
				}
			},
		}, {
			Name: "ToZone", Signature: "ToZone(instant, zone)", Aliases: []string{"From_Utc_Timestamp", "AtTimeZone"},
			Help:     "What the clocks of a time zone show at an instant. A datetime is taken to be in UTC.",
			Examples: []Example{{`ToZone("2024-07-01T12:00:00Z", "Europe/Berlin")`, "2024-07-01 14:00:00"}, {`ToZone("2024-01-01 02:00", "America/New_York")`, "2023-12-31 21:00:00"}},
			sqlOf:    zoneSQL("$1 + #0"),
			takes:    []param{aMoment, aText}, gives: column.DateTime, fails: true, bind: bindZone,
			each: withZone(func(r *row, zone *time.Location) { r.setMoment(r.integer(0) + offsetAt(zone, r.integer(0))) }),
		}, {
			Name: "FromZone", Signature: "FromZone(datetime, zone, [change])", Aliases: []string{"To_Utc_Timestamp", "ToUtc"},
			Help: `The instant at which the clocks of a time zone show a datetime. One that a change of clocks skips or repeats is an error, unless change is "earlier" or "later".`,
			Examples: []Example{
				{`FromZone("2024-07-01 14:00", "Europe/Berlin")`, "2024-07-01T12:00:00Z"}, {`FromZone("2024-10-27 02:30", "Europe/Berlin", "later")`, "2024-10-27T01:30:00Z"},
			},
			sqlOf: zoneSQL("IF(#-1 = #1 AND $3 IS NOT NULL, $1 - #1, NULL)"),
			takes: []param{aWallClock, aText, aText}, defaults: []*Expr{Text("")}, gives: column.Instant, fails: true, each: withZone(fromZone),
			bind: func(e *Expr) error {
				if change, err := constantText(e, 2, "change"); err != nil || change != "" && change != "earlier" && change != "later" {
					return &argumentError{2, `the change of FromZone is "earlier" or "later"`}
				}
				return bindZone(e)
			},
		}, {
			Name: "UnixTime", Signature: "UnixTime(instant)", Aliases: []string{"Epoch", "Unix_Timestamp"}, Help: "The whole seconds since 1970 began. A date or a datetime is taken to be in UTC.",
			Examples: []Example{{`UnixTime("2001-09-09T01:46:40Z")`, "1000000000"}, {`UnixTime("1969-12-31 23:59:59.5")`, "-1"}},
			sql:      "($1 - pmod($1, 1000000)) div 1000000",
			takes:    []param{aMoment}, gives: column.Integer, each: func(r *row) { r.setInteger(time.UnixMicro(r.integer(0)).Unix()) },
		}, {
			Name: "FromUnixTime", Signature: "FromUnixTime(seconds)", Aliases: []string{"From_UnixTime", "To_Timestamp"}, Help: "The instant so many seconds after 1970 began. Divide milliseconds by 1000.",
			Examples: []Example{{`FromUnixTime(1700000000123 / 1000)`, "2023-11-14T22:13:20.123Z"}},
			takes:    []param{aNumber}, bind: meaning(`AddSeconds("1970-01-01T00:00:00Z", a)`),
		}, {
			Name: "FromSerial", Signature: "FromSerial(number)", Aliases: []string{"FromExcelDate"},
			Help:     "The datetime that a spreadsheet's serial number stands for, to the millisecond, from March 1900 on.",
			Examples: []Example{{`FromSerial(45322.75)`, "2024-01-31 18:00:00"}},
			sql:      "IF($1 BETWEEN 61 AND 1E7, (CAST($1 * 86400000D + 0.5D AS BIGINT) - 25569 * 86400000L) * 1000, NULL)",
			takes:    floats(1), gives: column.DateTime, fails: true,
			each: func(r *row) {
				if serial := r.float(0); serial < firstSerial {
					r.fail(fmt.Sprintf("the serial number %v is before March 1900, where spreadsheets disagree", serial))
				} else {
					r.setMoment(serialEpoch*column.Day + int64(min(serial, 1e7)*float64(column.Day/1000)+0.5)*1000)
				}
			},
		},
	})
}

func adding(units string, unit int64, example, result string) *Function {
	return &Function{
		Name: "Add" + units, Signature: "Add" + units + "(datetime, number)", Examples: []Example{{example, result}},
		Help:  "A datetime, an instant or a time that much later, or earlier if the number is negative, to the microsecond. A time goes round the clock.",
		takes: []param{aPoint, aNumber}, fails: true,
		sqlOf: func(e *Expr) string {
			if e.Type.Kind == column.Time {
				return "pmod($1 + $2 % 86400000000, 86400000000)"
			}
			return "try_add($1, $2)"
		},
		bind: func(e *Expr) (err error) {
			if e.Type = e.Args[0].Type; e.Type.Kind == column.Date {
				e.Type = column.DateTime.Type()
			}
			e.Args[0] = Convert(e.Args[0], column.Conversion{To: e.Type})
			e.Args[1], err = Scope{}.formula("ToInteger(Round(a * b))", e.Args[1], Integer(unit))
			return err
		},
		each: func(r *row) {
			const farthest = 1 << 60 // beyond the calendar, and short of overflow
			if r.Type.Kind == column.Time {
				r.setInteger((r.integer(0) + r.integer(1)%column.Day + column.Day) % column.Day)
			} else {
				r.setMoment(r.integer(0) + min(max(r.integer(1), -farthest), farthest))
			}
		},
	}
}

func between(units string, unit int64, example, result string) *Function {
	return &Function{
		Name: units + "Between", Signature: units + "Between(start, end)", Examples: []Example{{example, result}},
		Help:  "How much later one datetime, instant or time is than another, with any fraction.",
		takes: []param{aPoint, aPoint}, gives: column.Decimal,
		sql: fmt.Sprintf("round(CAST($2 - $1 AS DECIMAL(19, 0)) / CAST(%d AS DECIMAL(17, 0)), 12)", unit), // to 18 places, no such quotient is near a half
		bind: func(e *Expr) error {
			common, err := commonType(e.Args)
			if common.Kind == column.Date {
				common = column.DateTime.Type()
			}
			if err == nil {
				convertAll(e.Args, column.Conversion{To: common})
			}
			return err
		},
		each: func(r *row) { r.setDec(column.NewDec(r.integer(1)-r.integer(0), 0).Quo(column.NewDec(unit, 0))) },
	}
}

func (r *row) setMoment(moment int64) {
	if r.setInteger(moment); moment < column.FirstDay*column.Day || moment >= (column.LastDay+1)*column.Day {
		r.fail(dateRange)
	}
}

// loadZone refuses the machine's own zone, which would make results depend on where a flow runs.
func loadZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" || name == "localtime" {
		return nil, &argumentError{1, column.Quote(name) + " is not a time zone; one looks like Europe/Berlin, America/New_York or UTC"}
	}
	return zone, nil
}

func bindZone(e *Expr) (err error) {
	if e.Args[1].isConstant() {
		_, err = loadZone(e.Args[1].Value.String(0))
	}
	return err
}

func withZone(compute func(*row, *time.Location)) func(*row) {
	return func(r *row) {
		zones := cached[map[string]*time.Location](r.step)
		zone := (*zones)[string(r.text(1))]
		if zone == nil {
			var err error
			if zone, err = loadZone(string(r.text(1))); err != nil {
				r.blame(1, err.Error())
				return
			}
			if *zones == nil {
				*zones = map[string]*time.Location{}
			}
			(*zones)[string(r.text(1))] = zone
		}
		compute(r, zone)
	}
}

func offsetAt(zone *time.Location, instant int64) int64 {
	_, seconds := time.UnixMicro(instant).In(zone).Zone()
	return int64(seconds) * column.Second
}

// fromZone tries the offsets of the day before and the day after, which differ around a change of clocks.
func fromZone(r *row, zone *time.Location) {
	clock := r.integer(0)
	before, after := offsetAt(zone, clock-column.Day), offsetAt(zone, clock+column.Day)
	earlier, later := clock-max(before, after), clock-min(before, after)
	earlierFits, laterFits := earlier+offsetAt(zone, earlier) == clock, later+offsetAt(zone, later) == clock
	switch change := string(r.text(2)); {
	case earlier == later, earlierFits && !laterFits, earlierFits == laterFits && change == "earlier":
		r.setMoment(earlier)
	case earlierFits != laterFits, change == "later":
		r.setMoment(later)
	default:
		r.fail(fmt.Sprintf(`the clocks of %s skip or repeat %s; give FromZone "earlier" or "later"`, zone, r.in[0].String(r.i)))
	}
}

// zoneSQL writes out a fixed zone's changes from 1970 to 2100, as the cluster may have other rules.
// In the template, #0 is the offset at the first argument, and #-1 and #1 those a day before and after.
func zoneSQL(template string) func(*Expr) string {
	return func(e *Expr) string {
		name, _ := constantText(e, 1, "zone")
		zone, err := loadZone(name)
		if err != nil {
			return ""
		}
		const end = 4102444800
		var starts, offsets []string
		for at := time.Unix(0, 0).In(zone); !at.IsZero() && at.Unix() < end; _, at = at.ZoneBounds() {
			starts, offsets = append(starts, fmt.Sprint(at.UnixMicro(), "L")), append(offsets, fmt.Sprint(offsetAt(zone, at.UnixMicro()), "L"))
			if _, next := at.ZoneBounds(); !next.IsZero() && !next.After(at) { // the last day of a leap year ends where it starts
				at = at.Add(24 * time.Hour)
			}
		}
		offset := func(days int64) string {
			return fmt.Sprintf("get(array(%s), size(filter(array(%s), x -> x <= $1 + %dL AND $1 < %dL)) - 1)", strings.Join(offsets, ", "), strings.Join(starts, ", "), days*column.Day, end*column.Second-column.Day)
		}
		return strings.NewReplacer("#0", offset(0), "#-1", offset(-1), "#1", offset(1)).Replace(template)
	}
}
