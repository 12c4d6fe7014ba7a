package parse

import "github.com/terrace/terrace/internal/pgerr"

// maintenance reads VACUUM or ANALYZE. Options that only tune how PostgreSQL
// does that work cannot change a result, and are dropped.
func (p *parser) maintenance() Statement {
	command, full := "ANALYZE", false
	if p.next().is("vacuum") {
		command = "VACUUM"
	}
	switch {
	case p.peek().kind == '(':
		for _, o := range parenthesized(p, p.option) {
			if checkMaintenanceOption(command, o); o.Name == "full" {
				full = o.flag()
			}
		}
	case command == "VACUUM":
		full = p.take("full")
		p.take("freeze")
		p.take("verbose")
		p.takeAny("analyze", "analyse")
	default:
		p.take("verbose")
	}
	var tables []TableName
	if p.peek().kind != tokenEnd {
		tables = list(p, p.relation)
	}
	if p.peek().kind == '(' {
		panic(p.unsupported(command + " of a list of columns"))
	}
	if command == "VACUUM" {
		return &Vacuum{Full: full, Tables: tables}
	}
	return &Analyze{Tables: tables}
}

// checkMaintenanceOption refuses an option that would leave work undone, or
// promise not to wait.
func checkMaintenanceOption(command string, o Option) {
	if command == "ANALYZE" && o.Name != "verbose" && o.Name != "skip_locked" && o.Name != "buffer_usage_limit" {
		panic(o.unrecognized(command))
	}
	switch o.Name {
	case "full", "analyze", "analyse", "freeze", "verbose", "truncate", "disable_page_skipping",
		"process_toast", "skip_database_stats":
		o.flag()
	case "skip_locked":
		o.refuseIf(o.flag() && command == "VACUUM", command)
	case "only_database_stats":
		o.refuseIf(o.flag(), command)
	case "process_main":
		o.refuseIf(!o.flag(), command)
	case "index_cleanup":
		if o.Value != "auto" {
			o.flag()
		}
	case "parallel", "buffer_usage_limit":
		if !o.HasValue {
			panic(pgerr.New(pgerr.SyntaxError, "%s requires a parameter", o.Name).At(o.Offset()))
		}
	default:
		panic(o.unrecognized(command))
	}
}
