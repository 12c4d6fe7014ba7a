package feed

import (
	"context"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/types"
)

// State is how far a feed is with a table. States are stored, so the numbers never change.
type State uint8

// The states.
const (
	// Copying is that of a table whose first rows are yet to come.
	Copying State = iota + 1
	// Following is that of one that takes its changes.
	Following
	// Stale is that of one that no longer can.
	Stale
	// Wanted is that of one which is to be copied again.
	Wanted
)

func (s State) String() string {
	return [...]string{"", "copying", "following", "stale", "awaiting copy"}[s]
}

// TableState is what a feed keeps of one of its tables.
type TableState struct {
	State State
	// Detail is for people, and Note for the source.
	Detail, Note string
}

// Progress is how far a feed has come.
type Progress struct {
	Position string
	Tables   map[catalog.TableID]TableState
}

// positionRow is the row of the progress whose note is the position. No table has its id.
const positionRow catalog.TableID = 0

// ProgressOf returns that of a subscription.
func ProgressOf(snapshot *storage.Snapshot, id catalog.SubscriptionID) (Progress, error) {
	tables := map[catalog.TableID]TableState{}
	err := scan(snapshot.Table(storage.ProgressOf(id)), storage.ProgressNote, func(r ledgerRow) bool {
		tables[catalog.TableID(r.int(storage.ProgressTable))] = TableState{
			State(r.int(storage.ProgressState)), r.text(storage.ProgressDetail), r.text(storage.ProgressNote),
		}
		return true
	})
	position := tables[positionRow].Note
	delete(tables, positionRow)
	return Progress{position, tables}, err
}

func progressIn(txn *storage.Txn, id catalog.SubscriptionID) (Progress, error) {
	snapshot, err := txn.WriterSnapshot()
	if err != nil {
		return Progress{}, err
	}
	defer snapshot.Release()
	return ProgressOf(snapshot, id)
}

// Recopy asks a subscription's next run to copy a table again.
func Recopy(ctx context.Context, txn *storage.Txn, id catalog.SubscriptionID, table catalog.TableID) error {
	l, err := lockLedger(ctx, txn, storage.ProgressOf(id))
	if err != nil {
		return err
	}
	progress, err := progressIn(txn, id)
	if err != nil {
		return err
	}
	state := progress.Tables[table]
	state.State = Wanted
	return l.setStates(map[catalog.TableID]TableState{table: state})
}

// Seek moves a subscription's position. A run that started before cannot commit again.
func Seek(ctx context.Context, txn *storage.Txn, id catalog.SubscriptionID, move func(old string) (string, error)) error {
	l, err := lockLedger(ctx, txn, storage.ProgressOf(id))
	if err != nil {
		return err
	}
	position, err := l.position()
	if err == nil {
		position, err = move(position)
	}
	if err != nil {
		return err
	}
	return l.setStates(map[catalog.TableID]TableState{positionRow: {Note: position}})
}

func (l ledger) position() (string, error) {
	found, err := l.find(int64(positionRow))
	if err != nil || len(found.Rows()) == 0 {
		return "", err
	}
	notes, err := found.Fetch(storage.ProgressNote)
	if err != nil {
		return "", err
	}
	return strings.Clone(notes.Text(0)), nil
}

// setStates stores some states, and deletes the rows of those that are zero.
func (l ledger) setStates(states map[catalog.TableID]TableState) error {
	var rows [][]types.Value
	var forgotten []int64
	for id, s := range states {
		if s == (TableState{}) {
			forgotten = append(forgotten, int64(id))
		} else {
			rows = append(rows, []types.Value{types.IntValue(int64(id)), types.IntValue(int64(s.State)), textValue(s.Detail), textValue(s.Note)})
		}
	}
	if err := l.delete(forgotten); err != nil {
		return err
	}
	return l.put(rows)
}
