package ingest

import (
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

// CopyFormat returns the format that a COPY's options describe, for the columns
// that it reads or writes.
func CopyFormat(statement *parse.Copy, columns []Column) (*Format, error) {
	f := &Format{columns: columns, Options: Options{Delimiter: '\t', Null: `\N`}}
	options := statement.Options
	if i := indexOf(options, "format"); i >= 0 {
		syntax := slices.Index(syntaxNames, options[i].Value)
		if syntax < 0 {
			return nil, invalid(`COPY format "%s" not recognized`, options[i].Value).At(options[i].Offset())
		}
		if f.Syntax = Syntax(syntax); f.Syntax == CSVSyntax {
			f = CSV(columns)
		}
	}
	f.table = statement.Table.Name
	for i, option := range options {
		if indexOf(options, option.Name) < i {
			return nil, pgerr.New(pgerr.SyntaxError, "conflicting or redundant options").At(option.Offset())
		}
		if err := f.set(option, statement.From); err != nil {
			return nil, pgerr.From(err).At(option.Offset())
		}
	}
	if indexOf(options, "escape") < 0 {
		f.Escape = f.Quote
	}
	f.complete()
	if err := f.check(); err != nil {
		return nil, err
	}
	if err := f.placeColumns(); err != nil {
		return nil, err
	}
	return f, nil
}

func indexOf(options []parse.Option, name string) int {
	return slices.IndexFunc(options, func(o parse.Option) bool { return o.Name == name })
}

func (f *Format) set(o parse.Option, from bool) (err error) {
	if own, ok := ownOptions[o.Name]; ok {
		return own.apply(f, o, from)
	}
	if err := f.admits(o); err != nil {
		return err
	}
	switch o.Name {
	case "format":
	case "null":
		f.Null = o.Value
	case "delimiter":
		f.Delimiter, err = oneByte(o)
	case "quote":
		if f.Quote = 0; o.Value != "" {
			f.Quote, err = oneByte(o)
		}
	case "escape":
		f.Escape, err = oneByte(o)
	case "header":
		err = f.setHeader(o, from)
	case "encoding":
		err = f.setEncoding(o, from)
	case "force_quote":
		if from {
			return pgerr.New(pgerr.FeatureNotSupported, "COPY FORCE_QUOTE cannot be used with COPY FROM")
		}
		f.forceQuote, err = f.flagsOf(o)
	case "force_null", "force_not_null":
		if !from {
			return invalid("COPY %s cannot be used with COPY TO", strings.ToUpper(o.Name))
		}
		if o.Name == "force_null" {
			f.forceNull, err = f.flagsOf(o)
		} else {
			f.forceNotNull, err = f.flagsOf(o)
		}
	default:
		err = checkNeutral(o)
	}
	return err
}

// admits checks that an option has a place in the syntax, and a value if it needs one.
func (f *Format) admits(o parse.Option) error {
	name := strings.ToUpper(o.Name)
	switch o.Name {
	case "delimiter", "null":
		if !f.Syntax.isDelimited() {
			return pgerr.New(pgerr.SyntaxError, "cannot specify %s in %s mode", name, f.mode())
		}
	case "quote", "escape", "force_quote", "force_null", "force_not_null":
		if f.Syntax != CSVSyntax {
			return pgerr.New(pgerr.FeatureNotSupported, "COPY %s requires CSV mode", name)
		}
	default:
		return nil
	}
	if !o.HasValue && !strings.HasPrefix(o.Name, "force") {
		return pgerr.New(pgerr.SyntaxError, "%s requires a parameter", o.Name)
	}
	return nil
}

// checkNeutral accepts PostgreSQL's other options where they change nothing.
func checkNeutral(o parse.Option) error {
	var neutral bool
	switch value := strings.ToLower(o.Value); o.Name {
	case "freeze":
		// It only spares PostgreSQL a later vacuum.
		_, err := o.Bool()
		return err
	case "on_error":
		neutral = value == "stop"
	case "log_verbosity":
		neutral = value == "default" || value == "silent" || value == "verbose"
	case "default", "reject_limit":
	default:
		return pgerr.New(pgerr.SyntaxError, `option "%s" not recognized`, o.Name)
	}
	if neutral {
		return nil
	}
	return pgerr.Unsupported(strings.TrimSpace("COPY option " + strings.ToUpper(o.Name) + " " + o.Value))
}

// mode names the syntax as messages do.
func (f *Format) mode() string { return strings.ToUpper(f.Syntax.String()) }

func (f *Format) setEncoding(o parse.Option, from bool) error {
	switch found, err := lookUpEncoding(o.Value); {
	case !o.HasValue:
		return pgerr.New(pgerr.SyntaxError, "encoding requires a parameter")
	case err != nil || found == nil:
		return err
	case !from:
		return pgerr.Unsupported("COPY TO with ENCODING " + o.Value)
	case !f.Syntax.isDelimited() && !f.Syntax.IsJSON():
		return pgerr.Unsupported("COPY ENCODING " + o.Value + " in " + f.mode() + " mode")
	}
	f.Encoding = o.Value
	return nil
}

func notOneByte(name string) error {
	return pgerr.New(pgerr.FeatureNotSupported, "COPY %s must be a single one-byte character", name)
}

func oneByte(o parse.Option) (byte, error) {
	if len(o.Value) != 1 {
		return 0, notOneByte(o.Name)
	}
	if isNewline(o.Value[0]) {
		return 0, invalid("COPY %s cannot be newline or carriage return", o.Name)
	}
	return o.Value[0], nil
}

func (f *Format) setHeader(o parse.Option, from bool) error {
	match := strings.EqualFold(o.Value, "match")
	switch on, err := o.Bool(); {
	case match && !from:
		return pgerr.New(pgerr.FeatureNotSupported, `cannot use "match" with HEADER in COPY TO`)
	case match:
		f.Header, f.matchHeader = true, true
	case err != nil:
		return pgerr.New(pgerr.SyntaxError, `header requires a Boolean value or "match"`)
	default:
		f.Header = on
	}
	if f.Header && !f.Syntax.isDelimited() {
		return pgerr.New(pgerr.FeatureNotSupported, "cannot specify HEADER in %s mode", f.mode())
	}
	return nil
}

func (f *Format) flagsOf(o parse.Option) (flags, error) {
	if !o.Star && len(o.Columns) == 0 {
		return nil, invalid(`argument to option "%s" must be a list of column names`, o.Name)
	}
	set := slices.Repeat(flags{o.Star}, len(f.columns))
	for _, named := range o.Columns {
		i := slices.IndexFunc(f.columns, func(c Column) bool { return c.Name == named.Name })
		switch {
		case i < 0:
			return nil, pgerr.New(pgerr.InvalidColumnReference,
				`%s column "%s" not referenced by COPY`, strings.ToUpper(o.Name), named.Name)
		case set[i]:
			return nil, pgerr.New(pgerr.DuplicateColumn, `column "%s" specified more than once`, named.Name)
		}
		set[i] = true
	}
	return set, nil
}

// check refuses options that together would make the data ambiguous.
func (f *Format) check() error {
	// These follow a backslash in the text format, or may one day.
	const reserved = `\.abcdefghijklmnopqrstuvwxyz0123456789`
	switch csv := f.Syntax == CSVSyntax; {
	case csv && f.Quote == 0 && !f.Loose:
		return notOneByte("quote")
	case f.Loose && f.matchHeader:
		return pgerr.Unsupported("COPY HEADER match with LOOSE")
	case strings.ContainsAny(f.Null, "\r\n"):
		return invalid("COPY null representation cannot use newline or carriage return")
	case !csv && strings.IndexByte(reserved, f.Delimiter) >= 0:
		return invalid(`COPY delimiter cannot be "%c"`, f.Delimiter)
	case csv && f.Delimiter == f.Quote:
		return invalid("COPY delimiter and quote must be different")
	case strings.IndexByte(f.Null, f.Delimiter) >= 0:
		return invalid("COPY delimiter character must not appear in the NULL specification")
	case csv && strings.IndexByte(f.Null, f.Quote) >= 0:
		return invalid("CSV quote character must not appear in the NULL specification")
	}
	return nil
}

func invalid(format string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.InvalidParameterValue, format, args...)
}
