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
	Indexes            []storedIndex  `json:"indexes,omitempty"`
	Checks             []storedCheck  `json:"checks,omitempty"`
	MaxQPS             float64        `json:"maxQps,omitempty"`
	RowSecurity        bool           `json:"rowSecurity,omitempty"`
	ForceRowSecurity   bool           `json:"forceRowSecurity,omitempty"`
	Policies           []Policy       `json:"policies,omitempty"`
	View               *View          `json:"view,omitempty"`
	Access
}

type storedColumn struct {
	ID      ColumnID   `json:"id"`
	Name    string     `json:"name"`
	Kind    types.Kind `json:"kind"`
	Mod     int32      `json:"mod,omitempty"`
	NotNull bool       `json:"notNull,omitempty"`
	Default string     `json:"default,omitempty"`
	// Missing is in the type's text form, in UTC.
	Missing  *string        `json:"missing,omitempty"`
	Identity storedIdentity `json:"identity,omitzero"`
	ACL      ACL            `json:"acl,omitempty"`
}

type storedIdentity struct {
	Start     int64 `json:"start"`
	Increment int64 `json:"increment"`
	Always    bool  `json:"always,omitempty"`
}

type storedIndex struct {
	Name       string     `json:"name"`
	Columns    []ColumnID `json:"columns"`
	Unique     bool       `json:"unique,omitempty"`
	Constraint bool       `json:"constraint,omitempty"`
}

type storedCheck struct {
	Name    string     `json:"name"`
	SQL     string     `json:"sql"`
	Columns []ColumnID `json:"columns,omitempty"`
}

func storeTable(t *Table) storedTable {
	s := storedTable{
		ID: t.ID, Schema: t.Schema, Name: t.Name, LastColumn: t.lastColumn,
		Key: t.Key, KeyName: t.KeyName, SortKey: t.SortKey, Upsert: t.Upsert,
		VersionColumn: t.VersionColumn, TombstoneRetention: t.TombstoneRetention,
		Retention: t.Retention, RetentionColumn: t.RetentionColumn, Access: t.Access, MaxQPS: t.MaxQPS,
		RowSecurity: t.RowSecurity, ForceRowSecurity: t.ForceRowSecurity, Policies: t.Policies, View: t.View,
	}
	for _, c := range t.Columns {
		stored := storedColumn{
			ID: c.ID, Name: c.Name, Kind: c.Type.Kind, Mod: c.Type.Mod,
			NotNull: c.NotNull, Default: c.Default, Identity: storedIdentity(c.Identity), ACL: c.ACL,
		}
		if !c.Missing.IsNull() {
			stored.Missing = new(string(types.AppendText(nil, c.Missing, c.Type, nil)))
		}
		s.Columns = append(s.Columns, stored)
	}
	for _, index := range t.Indexes {
		s.Indexes = append(s.Indexes, storedIndex(index))
	}
	for _, check := range t.Checks {
		s.Checks = append(s.Checks, storedCheck(check))
	}
	return s
}

func (s storedTable) table() (*Table, error) {
	t := &Table{
		ID: s.ID, Schema: s.Schema, Name: s.Name, lastColumn: s.LastColumn,
		Key: s.Key, KeyName: s.KeyName, SortKey: s.SortKey, Upsert: s.Upsert,
		VersionColumn: s.VersionColumn, TombstoneRetention: s.TombstoneRetention,
		Retention: s.Retention, RetentionColumn: s.RetentionColumn, Access: s.Access, MaxQPS: s.MaxQPS,
		RowSecurity: s.RowSecurity, ForceRowSecurity: s.ForceRowSecurity, Policies: s.Policies, View: s.View,
	}
	for _, stored := range s.Columns {
		c, err := stored.column()
		if err != nil {
			return nil, fmt.Errorf("the catalog's column %q of table %q: %w", stored.Name, s.Name, err)
		}
		t.Columns = append(t.Columns, c)
	}
	for _, index := range s.Indexes {
		t.Indexes = append(t.Indexes, Index(index))
	}
	for _, check := range s.Checks {
		t.Checks = append(t.Checks, Check(check))
	}
	if !t.hasKeyColumns() {
		return nil, fmt.Errorf("the catalog lacks a key column of table %q", t.Name)
	}
	return t, nil
}

func (s storedColumn) column() (c Column, err error) {
	if !s.Kind.Valid() {
		return c, errors.New("its type is not known to this release")
	}
	c = Column{
		ID: s.ID, Name: s.Name, Type: types.Type{Kind: s.Kind, Mod: s.Mod},
		NotNull: s.NotNull, Default: s.Default, Identity: Identity(s.Identity), ACL: s.ACL,
	}
	if s.Missing != nil {
		c.Missing, err = types.Parse(*s.Missing, c.Type, nil)
	}
	return c, err
}
