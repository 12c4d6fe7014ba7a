package session

import (
	"errors"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/rpc"
	"github.com/terrace/terrace/internal/session/peer"
	"github.com/terrace/terrace/internal/session/setting"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/sql/system"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/tenant/quota"
	"github.com/terrace/terrace/internal/types"
)

// convert returns nil for an empty list.
func convert[From, To any](list []From, each func(From) To) (converted []To) {
	for _, item := range list {
		converted = append(converted, each(item))
	}
	return converted
}

// answer returns the reply that ends a call. To the clients of other nodes, a writer
// that shuts down is one that has handed over.
func answer(done *peer.Done, err error) *peer.Reply {
	done.Error, done.NotWriter = rpc.EncodeError(err), errors.Is(err, storage.ErrNotWriter) || pgerr.Is(err, pgerr.AdminShutdown)
	if refusal, ok := errors.AsType[*quota.Refusal](err); ok {
		done.Wait = int64(refusal.Wait)
	}
	return &peer.Reply{Kind: &peer.Reply_Done{Done: done}}
}

func decodeFailure(done *peer.Done) error {
	if done.Error == nil {
		return nil
	}
	sent := done.Error.Decode()
	if done.Wait == 0 {
		return sent
	}
	refused := pgerr.New(sent.Code, "%w", &quota.Refusal{Wait: time.Duration(done.Wait)})
	refused.Message, refused.Detail, refused.Hint = sent.Message, sent.Detail, sent.Hint
	return refused
}

func encodeDatabase(d *tenant.Database) *peer.Database { return &peer.Database{Id: d.ID, Name: d.Name} }

func encodeType(t types.Type) *peer.Type {
	return &peer.Type{Kind: uint32(t.Kind), Mod: t.Mod, Enum: t.Enum.Definition()}
}

func decodeType(t *peer.Type) types.Type {
	return types.Type{Kind: types.Kind(t.GetKind()), Mod: t.GetMod(), Enum: types.EnumerationOf(t.GetEnum())}
}

func encodeColumn(c Column) *peer.Column {
	return &peer.Column{Name: c.Name, Type: encodeType(c.Type), Table: c.Origin.Table, Number: int32(c.Origin.Column)}
}

func decodeColumn(c *peer.Column) Column {
	return Column{Name: c.Name, Type: decodeType(c.Type), Origin: plan.TableColumn{Table: c.Table, Column: int16(c.Number)}}
}

func encodeArguments(values []types.Value, of []types.Type) []*peer.Argument {
	arguments := make([]*peer.Argument, len(values))
	for i, value := range values {
		if arguments[i] = new(peer.Argument); !value.IsNull() {
			arguments[i].Binary = types.AppendBinary([]byte{}, value, of[i])
		}
	}
	return arguments
}

func decodeArguments(arguments []*peer.Argument, of []types.Type) (values []types.Value, err error) {
	values = make([]types.Value, len(arguments))
	for i := 0; i < len(arguments) && err == nil; i++ {
		if binary := arguments[i].Binary; binary != nil {
			values[i], err = types.ParseBinary(binary, of[i])
		}
	}
	return values, err
}

func encodeChange(c setting.Change) *peer.Setting {
	return &peer.Setting{Name: c.Name, Value: []byte(c.Value), ToInitial: c.Reset, Local: c.Local}
}

func decodeChange(c *peer.Setting) setting.Change {
	return setting.Change{Setting: decodeSetting(c), Reset: c.ToInitial, Local: c.Local}
}

func encodeSetting(s Setting) *peer.Setting { return encodeChange(setting.Change{Setting: s}) }

func decodeSetting(s *peer.Setting) Setting { return Setting{Name: s.Name, Value: string(s.Value)} }

func encodeChoices(c setting.Choices) *peer.Settings {
	return &peer.Settings{
		Initial: convert(c.Initial, encodeSetting), Before: convert(c.Before, encodeSetting), Current: convert(c.Current, encodeSetting), Custom: c.Custom,
	}
}

func decodeChoices(c *peer.Settings) setting.Choices {
	return setting.Choices{
		Initial: convert(c.Initial, decodeSetting), Before: convert(c.Before, decodeSetting), Current: convert(c.Current, decodeSetting), Custom: c.Custom,
	}
}

func (s *Session) encodeTemporaries() *peer.Temporaries {
	if s.temporary.schema == "" && s.committedTemporary.schema == "" {
		return nil
	}
	id := func(id catalog.TableID) uint32 { return uint32(id) }
	encode := func(t temporary) *peer.Temporary {
		return &peer.Temporary{Schema: t.schema, Dropped: convert(t.dropped, id), Emptied: convert(t.emptied, id)}
	}
	return &peer.Temporaries{Current: encode(s.temporary), Committed: encode(s.committedTemporary)}
}

func (s *Session) adoptTemporaries(sent *peer.Temporaries) {
	id := func(id uint32) catalog.TableID { return catalog.TableID(id) }
	decode := func(t *peer.Temporary) temporary {
		return temporary{schema: t.GetSchema(), dropped: convert(t.GetDropped(), id), emptied: convert(t.GetEmptied(), id)}
	}
	s.temporary, s.committedTemporary = decode(sent.GetCurrent()), decode(sent.GetCommitted())
}

func encodeQuery(q system.Query) *peer.Query {
	return &peer.Query{
		Pid: q.PID, Database: encodeDatabase(q.Database), Role: uint64(q.Role.ID), RoleName: q.Role.Name, Superuser: q.Role.Superuser,
		Current: uint64(q.Current), Tenant: []byte(q.Tenant), Started: q.Started.UnixNano(), Text: q.Text,
	}
}

// decodeQuery gives the database and the role only what terrace.queries needs.
func decodeQuery(q *peer.Query) system.Query {
	role := &tenant.Role{ID: catalog.RoleID(q.Role), Name: q.RoleName}
	role.Superuser = q.Superuser
	return system.Query{
		PID: q.Pid, Database: &tenant.Database{ID: q.Database.GetId(), Name: q.Database.GetName()}, Role: role,
		Current: catalog.RoleID(q.Current), Tenant: string(q.Tenant), Started: time.Unix(0, q.Started), Text: q.Text,
	}
}
