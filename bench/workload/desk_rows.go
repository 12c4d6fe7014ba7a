package workload

import (
	"fmt"
	"time"
)

const (
	deskWeeks = 104
	week      = 7 * day
	deskStart = present - deskWeeks*week
)

var (
	plans        = []string{"free", "starter", "team", "business", "enterprise"}
	teams        = []string{"frontline", "billing", "platform", "mobile", "security", "onboarding"}
	currencies   = []string{"USD", "EUR", "GBP", "JPY", "BRL"}
	channels     = []string{"email", "chat", "web", "phone", "api"}
	openStatuses = []string{"open", "pending", "on hold"}
	topics       = []string{"billing", "login", "bug", "export", "slow", "mobile", "api", "refund", "sso", "urgent", "vip", "outage"}
	platforms    = []string{"windows", "ios", "android", "macos", "linux"}
	complaints   = []string{
		"I cannot log in since the last update.", "The export stops halfway.", "We were charged twice.", "Please send a refund.",
		"It ends with a Timeout after a minute.", "Our café's dashboard is empty.", "This is URGENT for us.", "Thanks for the quick help!",
	}
)

func (d desk) accounts() int64 { return 10 + d.tickets/50 }

func (d desk) agents() int64 { return 20 + d.tickets/1000 }

func (d *dice) words(count int64, between byte) []byte {
	return appendWords(nil, int64(d.Uint64()>>1), int(count), between)
}

// orNull formats a field that is NULL with a chance of one in n.
func (d *dice) orNull(n int64, format string, values ...any) string {
	if d.below(n) == 0 {
		return ""
	}
	return fmt.Sprintf(format, values...)
}

func (d *dice) between(lo, hi float64) float64 { return lo + (hi-lo)*float64(d.below(1e6))/1e6 }

func dateText(seconds int64) string { return time.Unix(seconds, 0).UTC().Format(time.DateOnly) }

func timeText(seconds int64) string { return time.Unix(seconds, 0).UTC().Format(time.DateTime) }

func appendAccount(dst []byte, id int64) []byte {
	d := newDice(id, -10)
	seats := 1 + d.steep(5000)
	return fmt.Appendf(dst, `%d,%s,%s,%s,%s,%d,%s,"{""sso"": %t, ""limits"": {""api"": %d}}"`, id, d.words(2, ' '), pick(&d, plans),
		d.orNull(12, "%s", pick(&d, countries)), dateText(deskStart-d.below(3*year)), seats,
		d.orNull(5, "%.2f", float64(seats)*d.between(4, 20)), d.below(4) == 0, 100*(1+d.skewed(50)))
}

// appendAgent makes a tree, in which a manager has four reports.
func appendAgent(dst []byte, id int64) []byte {
	d, manager := newDice(id, -11), ""
	if id > 1 {
		manager = fmt.Sprint((id + 2) / 4)
	}
	return fmt.Appendf(dst, "%d,%s,%s,%s,%.2f", id, manager, d.words(2, ' '), pick(&d, teams), d.between(18, 70))
}

func appendRate(dst []byte, id int64) []byte {
	d, from := newDice(id, -12), deskStart+(id-1)%deskWeeks*week
	return fmt.Appendf(dst, "%d,%s,%s,%s,%.4f", id, currencies[(id-1)/deskWeeks], dateText(from), dateText(from+week), d.between(0.5, 1.5))
}

func (d desk) appendCharge(dst []byte, id int64) []byte {
	r := newDice(id, -13)
	at := deskStart + (id-1)*deskWeeks*week/(d.tickets/2)
	return fmt.Appendf(dst, "%d,%d,%s,%.2f,%s,INV-%s-%08d", id, 1+r.skewed(d.accounts()), dateText(at),
		float64(100+r.steep(500_000))/100, pick(&r, currencies), time.Unix(at, 0).UTC().Format("20060102"), id)
}

// appendTicket gives a few accounts and agents most of the tickets. No two have one body.
func (d desk) appendTicket(dst []byte, id int64) []byte {
	r := newDice(id, -14)
	account, opened := 1+r.steep(d.accounts()), deskStart+(id-1)*deskWeeks*week/d.tickets
	closed, status := r.orNull(6, "%s", timeText(opened+60+r.steep(30*day))), "solved"
	if closed == "" {
		status = pick(&r, openStatuses)
	}
	dst = fmt.Appendf(dst, "%d,%d,%s,%s,%s,%s,%s,%s,", id, account, r.orNull(10, "%d", 1+r.skewed(d.agents())), timeText(opened),
		closed, status, r.orNull(8, "%d", 4-r.skewed(4)), pick(&r, channels))
	person := newDice(account, r.skewed(40))
	dst = fmt.Appendf(dst, "%s@%s.Example,%s%s %s,", person.words(2, '.'), appendWords(nil, account, 1, 0),
		pick(&r, []string{"", "Re: ", " Fwd: "}), pick(&r, topics), r.words(3, ' '))
	dst = append(appendBody(dst, &r), ',')
	dst = append(d.appendTags(dst, &r), ',')
	dst = fmt.Appendf(dst, `"{""client"": {""os"": ""%s"", ""version"": ""%d.%d""}, ""replies"": %d%s, ""attachments"": [%s]}",`,
		pick(&r, platforms), 9-r.skewed(5), r.below(20), r.steep(40), r.orNull(3, `, ""browser"": ""%s""`, pick(&r, browsers)),
		r.orNull(2, "%d, %d", r.steep(9000), r.steep(9000)))
	return fmt.Appendf(dst, "%s,%s,%.5f,%.5f,%s,%s", r.orNull(7, "%d seconds", 30+r.steep(8*3600)), r.orNull(9, "%.4f", r.between(-1, 1)),
		r.between(-50, 65), r.between(-170, 170), r.orNull(2, "%.2f", float64(r.steep(40_000))/100), r.orNull(3, "%d", 5-r.skewed(5)))
}

func appendBody(dst []byte, d *dice) []byte {
	dst = fmt.Appendf(dst, "Hello. %s %s.", pick(d, complaints), d.words(4+d.steep(60), ' '))
	if d.below(4) == 0 {
		dst = fmt.Appendf(dst, " It shows ERR-%d.", 1000+d.steep(500))
	}
	if d.below(6) == 0 {
		dst = fmt.Appendf(dst, " Call me on %03d-%04d.", d.below(1000), d.below(10_000))
	}
	return dst
}

func (d desk) appendTags(dst []byte, r *dice) []byte {
	count := r.below(5)
	if count == 0 {
		return dst
	}
	dst = append(dst, '"', d.brackets[0])
	for range count {
		dst = append(append(dst, pick(r, topics)...), ',')
	}
	return append(dst[:len(dst)-1], d.brackets[1], '"')
}
