package catalog

import (
	"errors"
	"fmt"
	"time"

	"github.com/terrace/terrace/internal/types"
)

type storedTable struct {
	ID                 TableID        `json:"id"`
	Schema             SchemaID       `json:"schema"`
	Name               string         `json:"name"`
	Columns            []storedColumn `json:"columns"`
	LastColumn         ColumnID       `json:"lastColumn"`
	Key                []ColumnID     `json:"key,omitempty"`
	KeyName            string         `json:"keyName,omitempty"`
	SortKey            []ColumnID     `json:"sortKey,omitempty"`
	Upsert             bool           `json:"upsert,omitempty"`
	VersionColumn      ColumnID       `json:"versionColumn,omitempty"`
	TombstoneRetention time.Duration  `json:"tombstoneRetention,omitempty"`
	Retention          time.Duration  `json:"retention,omitempty"`
	RetentionColumn    ColumnID       `json:"retentionColumn,omitempty"`
	Indexes            []Index        `json:"indexes,omitempty"`
	Checks             []Check        `json:"checks,omitempty"`
	ForeignKeys        []ForeignKey   `json:"foreignKeys,omitempty"`
	Unlogged           bool           `json:"unlogged,omitempty"`
	Comment            string         `json:"comment,omitempty"`
	KeyComment         string         `json:"keyComment,omitempty"`
	KeyIndexComment    string         `json:"keyIndexComment,omitempty"`
	Sequence           *Sequence      `json:"sequence,omitempty"`
	MaxQPS             float64        `json:"maxQps,omitempty"`
	RowSecurity        bool           `json:"rowSecurity,omitempty"`
	ForceRowSecurity   bool           `json:"forceRowSecurity,omitempty"`
	Policies           []Policy       `json:"policies,omitempty"`
	View               *View          `json:"view,omitempty"`
	Access
}

type storedColumn struct {
	ID        ColumnID   `json:"id"`
	Name      string     `json:"name"`
	Kind      types.Kind `json:"kind"`
	Mod       int32      `json:"mod,omitempty"`
	Enum      EnumID     `json:"enum,omitempty"`
	NotNull   bool       `json:"notNull,omitempty"`
	Default   string     `json:"default,omitempty"`
	Generated string     `json:"generated,omitempty"`
	Reads     []ColumnID `json:"reads,omitempty"`
	Needs     []Object   `json:"needs,omitempty"`
	Comment   string     `json:"comment,omitempty"`
	// Missing is in the type's text form, in UTC.
	Missing  *string  `json:"missing,omitempty"`
	Identity Identity `json:"identity,omitzero"`
	ACL      ACL      `json:"acl,omitempty"`
}

func storeTable(t *Table) storedTable {
	s := storedTable{
		ID: t.ID, Schema: t.Schema, Name: t.Name, LastColumn: t.lastColumn,
		Key: t.Key, KeyName: t.KeyName, SortKey: t.SortKey, Upsert: t.Upsert,
		VersionColumn: t.VersionColumn, TombstoneRetention: t.TombstoneRetention,
		Retention: t.Retention, RetentionColumn: t.RetentionColumn, Access: t.Access, MaxQPS: t.MaxQPS,
		RowSecurity: t.RowSecurity, ForceRowSecurity: t.ForceRowSecurity, Policies: t.Policies, View: t.View,
		Indexes: t.Indexes, Checks: t.Checks, ForeignKeys: t.ForeignKeys, Unlogged: t.Unlogged, Sequence: t.Sequence,
		Comment: t.Comment, KeyComment: t.KeyComment, KeyIndexComment: t.KeyIndexComment,
	}
	for _, c := range t.Columns {
		stored := storedColumn{
			ID: c.ID, Name: c.Name, Kind: c.Type.Kind, Mod: c.Type.Mod, Enum: EnumOf(c.Type),
			NotNull: c.NotNull, Default: c.Default, Identity: c.Identity, ACL: c.ACL,
			Generated: c.Generated, Reads: c.Reads, Needs: c.Needs, Comment: c.Comment,
		}
		if !c.Missing.IsNull() {
			stored.Missing = new(string(types.AppendText(nil, c.Missing, c.Type, nil)))
		}
		s.Columns = append(s.Columns, stored)
	}
	return s
}

// table finds the types of its columns in d.
func (s storedTable) table(d *Database) (*Table, error) {
	t := &Table{
		ID: s.ID, Schema: s.Schema, Name: s.Name, lastColumn: s.LastColumn,
		Key: s.Key, KeyName: s.KeyName, SortKey: s.SortKey, Upsert: s.Upsert,
		VersionColumn: s.VersionColumn, TombstoneRetention: s.TombstoneRetention,
		Retention: s.Retention, RetentionColumn: s.RetentionColumn, Access: s.Access, MaxQPS: s.MaxQPS,
		RowSecurity: s.RowSecurity, ForceRowSecurity: s.ForceRowSecurity, Policies: s.Policies, View: s.View,
		Indexes: s.Indexes, Checks: s.Checks, ForeignKeys: s.ForeignKeys, Unlogged: s.Unlogged, Sequence: s.Sequence,
		Comment: s.Comment, KeyComment: s.KeyComment, KeyIndexComment: s.KeyIndexComment,
	}
	for _, stored := range s.Columns {
		c, err := stored.column(d)
		if err != nil {
			return nil, fmt.Errorf("the catalog's column %q of table %q: %w", stored.Name, s.Name, err)
		}
		t.Columns = append(t.Columns, c)
	}
	if !t.hasKeyColumns() {
		return nil, fmt.Errorf("the catalog lacks a key column of table %q", t.Name)
	}
	return t, nil
}

func (s storedColumn) column(d *Database) (c Column, err error) {
	if !s.Kind.Valid() {
		return c, errors.New("its type is not known to this release")
	}
	c = Column{
		ID: s.ID, Name: s.Name, Type: types.Type{Kind: s.Kind, Mod: s.Mod},
		NotNull: s.NotNull, Default: s.Default, Identity: s.Identity, ACL: s.ACL,
		Generated: s.Generated, Reads: s.Reads, Needs: s.Needs, Comment: s.Comment,
	}
	if s.Kind == types.Enum || s.Kind == types.Enum.Array() {
		e := d.Enum(s.Enum)
		if e == nil {
			return c, errors.New("its type does not exist")
		}
		c.Type.Enum = e.Type().Enum
	}
	if s.Missing != nil {
		c.Missing, err = types.Parse(*s.Missing, c.Type, nil)
	}
	return c, err
}
