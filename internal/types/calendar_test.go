package types

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"
)

func TestCalendarAgreesWithPackageTime(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for i := range int64(400000) {
		days := i - 200000
		if i%4 == 0 {
			days = MinDate + r.Int64N(MaxDate-MinDate)
		}
		y, m, d := time.Date(2000, 1, 1+int(days), 0, 0, 0, 0, time.UTC).Date()
		year, month, day := Civil(days)
		last := DateOf(year, month, DaysInMonth(year, month))
		_, _, next := Civil(last + 1)
		if year != y || month != int(m) || day != d || YearOf(days) != y || DateOf(year, month, day) != days || next != 1 {
			t.Fatalf("day %d is %d-%d-%d, want %d-%d-%d", days, year, month, day, y, m, d)
		}
	}
}

func TestLoadZone(t *testing.T) {
	const july2000 = 200 * MicrosPerDay
	for setting, want := range map[string]string{
		"utc":                    "UTC +00",
		"america/new_york":       "America/New_York -04",
		"AFRICA/DAR_ES_SALAAM":   "Africa/Dar_es_Salaam +03",
		"us/pacific":             "US/Pacific -07",
		"etc/gmt+5":              "Etc/GMT+5 -05",
		"-7":                     "<-07>+07 -07",
		"5.5":                    "<+05:30>-05:30 +05:30",
		"INTERVAL '-08:00'":      "<-08>+08 -08",
		"utc+3":                  "UTC+3 -03",
		"+05:30":                 "+05:30 -05:30",
		"AAA3BBB,M3.2.0,M11.1.0": "AAA3BBB,M3.2.0,M11.1.0 -02",
		"Local":                  "",
		"../zoneinfo/UTC":        "",
		"":                       "",
		"200":                    "",
	} {
		got := ""
		if zone, err := LoadZone(setting); err == nil {
			got = fmt.Sprintf("%s %s", zone, AppendTimestampTZ(nil, july2000, zone)[len(time.DateTime):])
		}
		if got != want {
			t.Errorf("LoadZone(%q) = %q, want %q", setting, got, want)
		}
	}
}
