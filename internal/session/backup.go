package session

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/storage/backup"
	"github.com/terrace/terrace/internal/tenant"
)

// backup runs a statement on the whole store. It tells what it has done in notices.
func (s *Session) backup(statement *parse.Backup) (Tag, error) {
	command := statement.Command
	if err := s.role().CheckSuperuser("run " + command); err != nil {
		return Tag{}, err
	}
	if command != "CHECK" && !filepath.IsAbs(statement.Dir) {
		return Tag{}, pgerr.New(pgerr.InvalidParameterValue, "the backup directory must be an absolute path on the server")
	}
	if command == "RESTORE" {
		return s.administer(command, func() error { return s.restoreDatabase(statement) })
	}
	if err := s.checkAlone(command); err != nil {
		return Tag{}, err
	}
	if command == "BACKUP" {
		return Tag{Command: command}, s.addBackup(statement)
	}
	return Tag{Command: command}, s.checkStore()
}

func (s *Session) inform(format string, args ...any) {
	s.notice(pgerr.New(pgerr.SuccessfulCompletion, format, args...))
}

func (s *Session) addBackup(statement *parse.Backup) error {
	dir, err := backup.Create(statement.Dir)
	if err != nil {
		return err
	}
	defer dir.Close()
	b, copied, err := dir.Add(s.Context(), s.engine.store)
	if err != nil {
		return err
	}
	s.inform("backup %d is complete: %s, of which %s were copied", b.Number, humanize.IBytes(uint64(b.Size())), humanize.IBytes(uint64(copied)))
	if err := dir.Prune(statement.Keep); err != nil {
		return pgerr.New(pgerr.From(err).Code, "backup %d is complete, but old files were not deleted: %w", b.Number, err)
	}
	return nil
}

func (s *Session) restoreDatabase(statement *parse.Backup) error {
	dir, err := backup.Open(statement.Dir)
	if err != nil {
		return err
	}
	defer dir.Close()
	b, err := dir.Backup(statement.Number)
	if err != nil {
		return err
	}
	if err := s.engine.restore(s.Context(), statement, b); err != nil {
		return err
	}
	s.inform(`database "%s" is restored from backup %d of %s`, statement.As, b.Number, b.Time.Format(time.RFC3339))
	return nil
}

func (e *Engine) restore(ctx context.Context, statement *parse.Backup, b *backup.Backup) error {
	then, err := tenant.StateOf(b.Meta)
	if err != nil {
		return err
	}
	database, err := then.Database(statement.Database)
	if err != nil {
		return pgerr.New(pgerr.InvalidCatalogName, `database "%s" is not in backup %d`, statement.Database, b.Number)
	}
	image := b.Image().Databases[database.ID]
	var restored uint64
	err = e.registry.RestoreDatabase(then, database, statement.As, func(id uint64) error {
		if restored = id; image == nil {
			return nil
		}
		return e.store.RestoreDatabase(ctx, id, image)
	})
	// After other errors the name may be there. If not, the next start drops the data.
	if pgerr.Is(err, pgerr.DuplicateDatabase) {
		return errors.Join(err, e.store.DropDatabase(restored))
	}
	return err
}

// checkStore warns of each fault, and fails if there is any.
func (s *Session) checkStore() error {
	if err := s.engine.registry.Check(); err != nil {
		return err
	}
	faults := 0
	for _, database := range s.standing.state.Databases() {
		checked, err := s.engine.store.Check(s.Context(), database.ID, func(fault error) {
			faults++
			s.warn(pgerr.New(pgerr.From(fault).Code, `database "%s": %w`, database.Name, fault))
		})
		if err != nil {
			return err
		}
		s.inform(`checked database "%s": tables %d, segments %d, rows %d`, database.Name, checked.Tables, checked.Segments, checked.Rows)
	}
	if faults > 0 {
		return pgerr.New(pgerr.DataCorrupted, "the store is damaged: faults found: %d", faults).WithHint("Restore it from a backup.")
	}
	return nil
}
