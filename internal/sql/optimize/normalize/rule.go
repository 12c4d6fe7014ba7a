package normalize

// Rules is a set of rewrites that a plan is right without. Tests switch them
// off, to check each against its absence.
type Rules uint32

const (
	pushConditions Rules = 1 << iota
	inferConditions
	factorOrs
	bareComparisons
	innerJoins
	uniqueJoins
	raiseProjections
	lowerLimits
	seekLimits
	dropDistinct
	dropJoins
	carryKeys
	liftCorrelation
	keepExtremes
	nullAwareJoins
	topRanks
	deriveColumns
	filterShared
)

func (f *Factory) uses(rule Rules) bool { return f.off&rule == 0 }
