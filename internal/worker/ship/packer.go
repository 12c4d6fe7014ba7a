package ship

import (
	"log/slog"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/scan"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/vector"
)

// Order says what to pack for one worker.
type Order struct {
	Snapshot *storage.Snapshot
	// Env is that of the broker's execution, with the slots filled.
	Env   *eval.Env
	Share storage.Share
	// Untrimmed makes chunks go with all their rows.
	Untrimmed bool
}

// Packer packs the shipments of one fragment, one at a time.
type Packer struct {
	execution flow.Execution
	tables    []tableScans
	scanners  map[*plan.Node]*scanner

	order  Order
	sender *Sender
	counts Counts
}

type tableScans struct {
	*table
	scanners []*scanner
}

// A scanner stands in for one scan of the fragment.
type scanner struct {
	scan.Trimmer
	op *plan.Scan
	// possible and err are the results of Begin.
	possible bool
	err      error
	// skipped is what the scan would have met in the broker, and will not.
	skipped struct{ parts, blocks int64 }
}

// NewPacker returns the packer of a fragment, in the broker's own plan.
func NewPacker(fragment *plan.Node, columns *plan.Columns) *Packer {
	p := &Packer{scanners: map[*plan.Node]*scanner{}}
	site := &flow.Site{Execution: &p.execution, Columns: columns}
	for _, t := range ScansOf(fragment).tables {
		scans := tableScans{table: t}
		for _, n := range t.scans {
			op := n.Op.(*plan.Scan)
			p.scanners[n] = &scanner{Trimmer: scan.NewTrimmer(site, op), op: op}
			scans.scanners = append(scans.scanners, p.scanners[n])
		}
		p.tables = append(p.tables, scans)
	}
	return p
}

// Pack makes a shipment. It gives emit each piece but the last, valid during that
// call, and returns the last, valid until the sender's next shipment.
func (p *Packer) Pack(sender *Sender, order Order, emit func(piece []byte) error) (last []byte, _ Counts, err error) {
	p.order, p.sender, p.counts, p.execution.Env = order, sender, Counts{}, order.Env
	sender.begin(emit)
	err = p.packTables()
	last = sender.end()
	p.order, p.sender, p.execution.Env = Order{}, nil, nil
	if err != nil {
		sender.Reset()
		return nil, Counts{}, err
	}
	p.counts.Bytes = sender.emitted + int64(len(last))
	p.counts.addToTotals()
	return last, p.counts, nil
}

// Skipped returns the parts and blocks that the last shipment spared a scan.
func (p *Packer) Skipped(scan *plan.Node) (parts, blocks int64) {
	if s := p.scanners[scan]; s != nil {
		return s.skipped.parts, s.skipped.blocks
	}
	return 0, 0
}

func (p *Packer) packTables() (err error) {
	defer pgerr.Recover(&err)
	for _, t := range p.tables {
		if err := p.packTable(t); err != nil {
			return err
		}
	}
	return p.sender.flush()
}

func (p *Packer) packTable(t tableScans) error {
	stored := p.order.Snapshot.Table(t.def.ID)
	if stored == nil {
		return pgerr.New(pgerr.UndefinedTable, "relation %q does not exist", t.def.Name)
	}
	for _, s := range t.scanners {
		s.possible, s.err = s.Begin()
		s.skipped.parts, s.skipped.blocks = 0, 0
	}
	p.sender.table(t.table)
	for _, run := range stored.Runs() {
		first := uint64(startsRun)
		for _, part := range run.Parts {
			went, err := p.packPart(t, part, first)
			if err != nil {
				return err
			}
			if went {
				first = 0
			}
		}
	}
	p.sender.numbers(0)
	return nil
}

func (p *Packer) packPart(t tableScans, part storage.Part, flags uint64) (went bool, err error) {
	if err := p.execution.Err(); err != nil {
		return false, err
	}
	var room [4]*scanner
	readers, isShared := room[:0], p.order.Share.Has(part)
	for _, s := range t.scanners {
		if isShared || !s.op.Divided {
			readers = append(readers, s)
		}
	}
	if isShared {
		flags |= inShare
	}
	shipped := 0
	switch {
	case len(readers) == 0:
	case !part.IsSegment():
		shipped, err = p.packChunk(t, part, flags, readers)
	case mayMatch(readers, part):
		shipped, err = part.Rows(), p.sender.segment(t, part, flags)
	}
	for _, s := range readers {
		s.skipped.blocks += blocksOf(part.Rows()) - blocksOf(shipped)
		if shipped == 0 {
			s.skipped.parts++
		}
	}
	return shipped > 0, err
}

func blocksOf(rows int) int64 { return int64(rows+vector.BlockRows-1) / vector.BlockRows }

func (p *Packer) packChunk(t tableScans, part storage.Part, flags uint64, readers []*scanner) (shipped int, err error) {
	var rows []uint32
	isWhole := p.order.Untrimmed
	if !isWhole {
		trim := trims.Get().(*trim)
		defer trims.Put(trim)
		if rows, isWhole, err = trim.rowsFor(readers, part); err != nil {
			if cancelled := p.execution.Err(); cancelled != nil {
				return 0, cancelled
			}
			if p.counts.Failed++; p.counts.Failed == 1 {
				// The error's text may quote a row.
				slog.Warn("a chunk could not be trimmed, and is shipped whole", "table", t.def.Name, "sqlstate", pgerr.From(err).Code)
			}
		}
	}
	if shipped = len(rows); isWhole {
		shipped = part.Rows()
	}
	p.counts.Add(Counts{Before: int64(part.Rows()), Shipped: int64(shipped)})
	if shipped == 0 {
		return 0, nil
	}
	return shipped, p.sender.chunk(t, part, flags, rows)
}
