package session

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"strconv"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session/setting"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/tenant/quota"
)

// standing is what a session may do, by one state of the registry and one choice
// of roles. It never changes.
type standing struct {
	state *tenant.State
	// user and role are as in the settings.
	user, role string

	database *tenant.Database
	// login is the role that the door has authenticated.
	login  *tenant.Role
	roles  *tenant.Roles
	quotas quota.Settings
	// key holds all of this that a plan depends on.
	key []byte
	// limits are those of the database and of login, and budget holds both to theirs.
	limits [2]tenant.Limits
	budget *memory.Arena
	// denied is why the session may do no more than change its settings and end its
	// transaction, if that is so.
	denied error
}

// refresh brings the session's standing up to date, and returns any denial.
func (s *Session) refresh() error {
	state, values := s.engine.registry.State(), s.settings.Current
	if st := s.standing; state != st.state || values.Role != st.role || values.User != st.user {
		s.stand(state, st.login.ID)
	}
	return s.standing.denied
}

// role returns the role that the session acts as.
func (s *Session) role() *tenant.Role { return s.standing.roles.Current }

func (s *Session) stand(state *tenant.State, login catalog.RoleID) {
	st := &standing{state: state, user: s.settings.Current.User, role: s.settings.Current.Role, quotas: state.Quotas(s.database.Name)}
	st.database, st.denied = s.databaseIn(state)
	st.roles = state.Roles(st.database.Owner, login, login)
	if st.login = st.roles.Session; !st.login.Superuser {
		st.limits = [2]tenant.Limits{st.database.Limits, st.login.Limits}
	}
	if st.denied = cmp.Or(st.denied, st.checkLogin()); st.denied == nil {
		st.denied = st.assume()
	}
	if old := s.standing; old != nil && old.state == state {
		st.budget = old.budget
	} else {
		st.budget = s.budget(st.login)
	}
	st.key = strconv.AppendBool(make([]byte, 0, 32), state.System.ViewsOff)
	for _, id := range [...]uint64{state.RolesVersion, uint64(st.database.Owner), uint64(st.roles.Current.ID)} {
		st.key = binary.AppendUvarint(st.key, id)
	}
	s.standing, s.settings.Facts = st, st.facts()
}

// databaseIn returns the session's database, even with an error. A drop waits for the
// sessions of all live nodes, but not for those of one that is cut off.
func (s *Session) databaseIn(state *tenant.State) (*tenant.Database, error) {
	if database, _ := state.Database(s.database.Name); database != nil && database.ID == s.database.ID {
		return database, nil
	}
	return s.database, errDropped
}

func (st *standing) checkLogin() error {
	switch {
	case !st.state.HasRole(st.login.ID):
		return pgerr.New(pgerr.InvalidAuthorization, "the session's role has been dropped")
	case !st.login.Login:
		return pgerr.New(pgerr.InvalidAuthorization, "role \"%s\" is not permitted to log in", st.login.Name)
	case !st.login.Can(st.database.Access, catalog.Connect):
		return tenant.Denied("for database \"%s\"", st.database.Name).WithDetail("User does not have CONNECT privilege.")
	}
	return nil
}

// assume takes on the roles that the settings name.
func (st *standing) assume() error {
	if st.user != "" {
		user, err := st.roles.Named(st.user)
		if err != nil {
			return pgerr.New(pgerr.InvalidParameterValue, "%w", err)
		}
		if !st.login.Superuser && user.ID != st.login.ID {
			return tenant.Denied("to set session authorization \"%s\"", st.user)
		}
		st.roles.Session, st.roles.Current = user, user
	}
	if st.role != "" {
		role, err := st.roles.Named(st.role)
		if err != nil {
			return pgerr.New(pgerr.InvalidParameterValue, "%w", err)
		}
		if !st.roles.CanBecome(st.roles.Session, role.ID) {
			return tenant.Denied("to set role \"%s\"", st.role)
		}
		st.roles.Current = role
	}
	return nil
}

// facts takes the pin of the earliest role that has one, so that no change of
// role gets away from it.
func (st *standing) facts() setting.Facts {
	facts := setting.Facts{User: st.roles.Session.Name, Superuser: st.roles.Current.Superuser}
	for _, role := range [...]*tenant.Role{st.login, st.roles.Session, st.roles.Current} {
		if !facts.Pinned {
			facts.Pin, facts.Pinned = role.Pin(st.database.ID)
		}
	}
	return facts
}

// startSettings gives a new session the settings of its database, of its role and
// of its client, each over those before.
func (s *Session) startSettings(startup []Setting) error {
	st := s.standing
	for i, stored := range [...]tenant.Settings{st.database.Settings, st.login.Settings[0], st.login.Settings[st.database.ID]} {
		if len(stored) == 0 {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(stored)) {
			// A pin is a fact, and not a value that could outlast it.
			if name == tenant.PinSetting && (i > 0 || s.settings.Facts.Pinned) {
				continue
			}
			if err := s.settings.Set(setting.Change{Setting: Setting{Name: name, Value: stored[name]}}); err != nil {
				return err
			}
		}
	}
	for _, given := range startup {
		if err := s.settings.Set(setting.Change{Setting: given}); err != nil {
			return err
		}
	}
	s.settings.Start()
	return s.refresh()
}

// serverSettings is the base of all sessions' settings under what ALTER SYSTEM has set.
type serverSettings struct {
	system *tenant.System
	base   *setting.Values
}

func (e *Engine) serverSettings(system *tenant.System) (*serverSettings, error) {
	if known := e.server.Load(); known != nil && known.system == system {
		return known, nil
	}
	stored := map[string]string{}
	if maps.Copy(stored, system.Settings); system.ViewsOff {
		stored[setting.EnableViews] = "off"
	}
	if system.MaxQPS != 0 {
		stored[setting.DatabaseMaxQPS] = system.MaxQPS.String()
	}
	base, err := setting.Base(stored)
	if err != nil {
		return nil, err
	}
	known := &serverSettings{system, base}
	e.server.Store(known)
	return known, nil
}

// catchUp is refresh for the start of a statement. Between transactions it also
// takes over what ALTER SYSTEM has changed.
func (s *Session) catchUp() error {
	denied := s.refresh()
	if system := s.standing.state.System; system != s.system && s.txn.statements == 0 && s.txn.status == Idle {
		server, err := s.engine.serverSettings(system)
		if err == nil {
			err = s.settings.Rebase(server.base)
		}
		if err != nil {
			return err
		}
		s.system = system
	}
	return denied
}
