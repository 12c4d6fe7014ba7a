package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// These are annotations of flags.
const (
	// variableKey holds the name of the flag's variable.
	variableKey = "variable"
	// scopeKey holds a word that comes before the flag's name in its variable.
	scopeKey = "scope"
	// takenKey is there if the flag has its value from that variable.
	takenKey = "taken"
	// exclusiveKey is where MarkFlagsMutuallyExclusive keeps its groups.
	exclusiveKey = "cobra_annotation_mutually_exclusive"
)

// bindVariables gives each flag of each command an environment variable, and names
// it in the help.
func bindVariables(root *cobra.Command) {
	for _, command := range root.Commands() {
		flags := command.Flags()
		flags.VisitAll(func(flag *pflag.Flag) {
			name := strings.Join(append(flag.Annotations[scopeKey], flag.Name), "-")
			variable := "TERRACE_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
			flag.Usage += " [$" + variable + "]"
			_ = flags.SetAnnotation(flag.Name, variableKey, []string{variable})
		})
	}
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error { return takeVariables(command.Flags()) }
}

// takeVariables sets the flags whose variables apply, as if they had been given.
func takeVariables(flags *pflag.FlagSet) error {
	var taken []*pflag.Flag
	flags.VisitAll(func(flag *pflag.Flag) {
		if applies(flags, flag) {
			taken = append(taken, flag)
		}
	})
	for _, flag := range taken {
		variable := flag.Annotations[variableKey][0]
		if err := flag.Value.Set(os.Getenv(variable)); err != nil {
			return fmt.Errorf("invalid %s, for --%s: %w", variable, flag.Name, err)
		}
		flag.Changed, flag.Annotations[takenKey] = true, []string{variable}
	}
	return nil
}

// applies reports whether a flag's variable has a value that counts. It yields to the
// flag itself, to a flag that excludes it, and to the variable of one that is named
// before it in such a group.
func applies(flags *pflag.FlagSet, flag *pflag.Flag) bool {
	if variable := flag.Annotations[variableKey]; flag.Changed || variable == nil || os.Getenv(variable[0]) == "" {
		return false
	}
	for _, group := range flag.Annotations[exclusiveKey] {
		earlier := true
		for name := range strings.FieldsSeq(group) {
			other := flags.Lookup(name)
			if earlier = earlier && other != flag; other.Changed || earlier && applies(flags, other) {
				return false
			}
		}
	}
	return true
}

// typed reports whether a flag is on the command line itself.
func typed(command *cobra.Command, name string) bool {
	flag := command.Flag(name)
	return flag.Changed && flag.Annotations[takenKey] == nil
}
