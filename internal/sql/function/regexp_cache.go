package function

import (
	"slices"
	"strings"
	"sync"

	"github.com/terrace/terrace/internal/regex"
)

const (
	// A call site holds this many patterns while it works on a batch. It takes no further
	// one beside those that have this many bytes.
	maxRecentRegexps, maxRecentRegexpBytes = 8, 8 << 20
	// maxShelvedRegexpBytes bounds, for the whole process, the patterns that are too large
	// for a call site to keep between batches.
	maxShelvedRegexpBytes = 64 << 20
)

type regexpKey struct {
	source string
	flags  regex.Flags
}

type compiledRegexp struct {
	regexpKey
	*regex.Regexp
}

// regexps holds the patterns that a call site has compiled.
type regexps struct {
	last            *regex.Regexp
	source, letters string
	global          bool
	recent          []compiledRegexp
}

// regexp returns the compiled form of a pattern, and whether its flags ask for every match.
func (c *call) regexp(source, letters string) (_ *regex.Regexp, global bool, _ error) {
	r := &c.regexps
	if r.last != nil && source == r.source && letters == r.letters {
		return r.last, r.global, nil
	}
	flags, global, err := regex.ParseFlags(letters)
	if err != nil {
		return nil, false, err
	}
	i := slices.IndexFunc(r.recent, func(re compiledRegexp) bool { return re.regexpKey == regexpKey{source, flags} })
	if i < 0 {
		c.spend(stepsPerLookup * len(source))
		re, err := idleRegexps.take(regexpKey{strings.Clone(source), flags})
		if err != nil {
			return nil, global, err
		}
		if len(r.recent) == maxRecentRegexps || r.size() > maxRecentRegexpBytes {
			r.recent = nil
		}
		re.Pause = func() { c.env.CheckCancel() }
		i, r.recent = len(r.recent), append(r.recent, re)
	}
	r.last, r.source, r.letters, r.global = r.recent[i].Regexp, r.recent[i].source, strings.Clone(letters), global
	return r.last, global, nil
}

func (r *regexps) size() (bytes int) {
	for _, re := range r.recent {
		bytes += re.Size()
	}
	return bytes
}

// release ends a batch. Patterns that take much room wait for the next on the shelf.
func (r *regexps) release() {
	if r.size() > keptBuffer {
		for _, re := range r.recent {
			idleRegexps.put(re)
		}
		*r = regexps{}
	}
}

// regexpShelf holds patterns that no call site is using.
type regexpShelf struct {
	mu    sync.Mutex
	byKey map[regexpKey][]compiledRegexp
	bytes int
}

var idleRegexps regexpShelf

// take compiles a pattern unless the shelf has it.
func (s *regexpShelf) take(key regexpKey) (compiledRegexp, error) {
	if re, ok := s.remove(key); ok {
		return re, nil
	}
	re, err := regex.Compile(key.source, key.flags)
	return compiledRegexp{key, re}, err
}

func (s *regexpShelf) remove(key regexpKey) (re compiledRegexp, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	idle := s.byKey[key]
	if len(idle) == 0 {
		return re, false
	}
	re = idle[0]
	if s.byKey[key] = slices.Delete(idle, 0, 1); len(idle) == 1 {
		delete(s.byKey, key)
	}
	s.bytes -= shelvedSize(re)
	return re, true
}

// put empties a shelf that is full.
func (s *regexpShelf) put(re compiledRegexp) {
	re.Rest()
	size := shelvedSize(re)
	if size > maxShelvedRegexpBytes {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byKey == nil || s.bytes+size > maxShelvedRegexpBytes {
		s.byKey, s.bytes = map[regexpKey][]compiledRegexp{}, 0
	}
	s.byKey[re.regexpKey], s.bytes = append(s.byKey[re.regexpKey], re), s.bytes+size
}

func shelvedSize(re compiledRegexp) int {
	const entryBytes = 1 << 10
	return re.Size() + entryBytes
}
