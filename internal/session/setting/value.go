package setting

import (
	"slices"
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

func invalid(name, text string) *pgerr.Error {
	return pgerr.New(pgerr.InvalidParameterValue, "invalid value for parameter \"%s\": \"%s\"", name, text)
}

func unsupported(name, text string, supported ...string) error {
	return pgerr.Unsupported(name+" = '"+text+"'").WithHint("Supported values: %s.", strings.Join(supported, ", "))
}

func anyText(_ *Values, _, text string) (string, error) { return text, nil }

// kept returns an applier that also keeps the text in a field.
func kept(apply applier, field func(*Values) *string) applier {
	return func(v *Values, name, text string) (_ string, err error) {
		*field(v), err = apply(v, name, text)
		return *field(v), err
	}
}

func assumeRole(v *Values, _, text string) (string, error) {
	if v.Role = text; text == "none" {
		v.Role = ""
	}
	return text, nil
}

func assumeUser(v *Values, _, text string) (string, error) {
	v.User, v.Role = text, ""
	return text, nil
}

func orUnset(apply applier) applier {
	return func(v *Values, name, text string) (string, error) {
		if text == "" {
			return "", nil
		}
		return apply(v, name, text)
	}
}

// only accepts values that all mean what Terrace does anyway.
func only(values ...string) applier {
	return func(_ *Values, name, text string) (string, error) {
		if lower := strings.ToLower(text); slices.Contains(values, lower) {
			return lower, nil
		}
		return "", unsupported(name, text, values...)
	}
}

// ParseBool reads the value of a Boolean setting.
func ParseBool(name, text string) (bool, error) {
	value, err := types.Parse(text, types.Of(types.Bool), nil)
	if err != nil {
		return false, pgerr.New(pgerr.InvalidParameterValue, "parameter \"%s\" requires a Boolean value", name)
	}
	return value.Bool(), nil
}

func boolean(_ *Values, name, text string) (string, error) {
	on, err := ParseBool(name, text)
	return onOff(on), err
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

func always(on bool) applier {
	return func(v *Values, name, text string) (string, error) {
		shown, err := boolean(v, name, text)
		if err == nil && shown != onOff(on) {
			err = unsupported(name, text, onOff(on))
		}
		return shown, err
	}
}

func switched(field func(*Values) *bool) applier {
	return func(v *Values, name, text string) (string, error) {
		shown, err := boolean(v, name, text)
		*field(v) = shown == "on"
		return shown, err
	}
}

func seed(v *Values, name, text string) (_ string, err error) {
	if v.OptimizerSeed, err = strconv.ParseUint(text, 10, 64); err != nil {
		return "", invalid(name, text)
	}
	return strconv.FormatUint(v.OptimizerSeed, 10), nil
}

func isolation(_ *Values, name, text string) (string, error) {
	switch level := strings.ToLower(text); level {
	case "read committed", "read uncommitted", "repeatable read", "serializable":
		return level, nil
	}
	return "", invalid(name, text)
}

// encoding accepts the two encodings that need no conversion.
func encoding(_ *Values, name, text string) (string, error) {
	switch strings.NewReplacer("-", "", "_", "", "'", "").Replace(strings.ToLower(text)) {
	case "utf8", "unicode":
		return "UTF8", nil
	case "sqlascii":
		return "SQL_ASCII", nil
	}
	return "", unsupported(name, text, "UTF8", "SQL_ASCII")
}

func dateStyle(_ *Values, name, text string) (string, error) {
	for word := range strings.SplitSeq(strings.ToLower(text), ",") {
		if !slices.Contains([]string{"iso", "mdy", "us", "noneuro", "noneuropean", "default"}, strings.TrimSpace(word)) {
			return "", unsupported(name, text, "'ISO, MDY'")
		}
	}
	return "ISO, MDY", nil
}

// JoinWords makes one text of a list of values.
func JoinWords(words []string) string { return strings.Join(words, ", ") }

func minMessages(v *Values, name, text string) (string, error) {
	levels := []string{"error", "warning", "notice", "info", "log", "debug", "debug1", "debug2", "debug3", "debug4", "debug5"}
	level := slices.Index(levels, strings.ToLower(text))
	if level < 0 {
		return "", invalid(name, text)
	}
	v.Warnings, v.Notices = level >= 1, level >= 2
	return levels[level], nil
}

func timeZone(v *Values, name, text string) (string, error) {
	zone, err := types.LoadZone(text)
	if pgerr.Is(err, pgerr.FeatureNotSupported) {
		return "", err
	}
	if err != nil {
		return "", invalid(name, text)
	}
	v.Zone = zone
	return zone.String(), nil
}
