package parse

// CreateSubscription is CREATE SUBSCRIPTION.
type CreateSubscription struct {
	Name, Connection string
	Publications     []string
	Options          []Option
}

// SubscriptionAction is what an AlterSubscription does, by the words that start it.
type SubscriptionAction string

// PostgreSQL has all actions but those from RefreshTable on.
const (
	Enable             SubscriptionAction = "enable"
	Disable            SubscriptionAction = "disable"
	SetConnection      SubscriptionAction = "connection"
	SetPublications    SubscriptionAction = "set publication"
	AddPublications    SubscriptionAction = "add publication"
	DropPublications   SubscriptionAction = "drop publication"
	RefreshPublication SubscriptionAction = "refresh publication"
	RenameSubscription SubscriptionAction = "rename to"
	SetSubscriber      SubscriptionAction = "owner to"
	SetFeedOptions     SubscriptionAction = "set"
	RefreshTable       SubscriptionAction = "refresh table"
	Seek               SubscriptionAction = "seek"
	ReplayRejected     SubscriptionAction = "replay rejected"
	DiscardRejected    SubscriptionAction = "discard rejected"
)

// AlterSubscription is ALTER SUBSCRIPTION. Its action says which other field is set.
type AlterSubscription struct {
	Name                string
	Action              SubscriptionAction
	Connection, NewName string
	Publications        []string
	Owner               RoleSpec
	Options             []Option
	// Tables is nil for ALL.
	Tables []TableName
}

// DropSubscription is DROP SUBSCRIPTION.
type DropSubscription struct {
	Name     string
	IfExists bool
}

func (*CreateSubscription) statement() {}
func (*AlterSubscription) statement()  {}
func (*DropSubscription) statement()   {}

func (p *parser) createSubscription() *CreateSubscription {
	s := &CreateSubscription{Name: p.objectName()}
	p.need("connection")
	s.Connection = p.stringValue()
	p.need("publication")
	if s.Publications = list(p, p.publication); p.take("with") {
		s.Options = parenthesized(p, p.tableOption)
	}
	return s
}

// publication also takes a string, since a topic's name may be longer than one of SQL's.
func (p *parser) publication() string {
	if p.peek().isString() {
		return p.stringValue()
	}
	return p.objectName()
}

func (p *parser) alterSubscription() *AlterSubscription {
	s := &AlterSubscription{Name: p.objectName()}
	p.refuse("ALTER SUBSCRIPTION ... ", "skip")
	s.Action = SubscriptionAction(p.needPhrase("enable", "disable", "connection", "set publication", "add publication", "drop publication",
		"refresh publication", "rename to", "owner to", "set", "refresh table", "seek", "replay rejected", "discard rejected"))
	switch s.Action {
	case SetConnection:
		s.Connection = p.stringValue()
	case SetPublications, AddPublications, DropPublications:
		s.Publications = list(p, p.publication)
		fallthrough
	case RefreshPublication:
		if p.sees("with") {
			panic(p.unsupported("an option of a refresh"))
		}
	case RenameSubscription:
		s.NewName = p.objectName()
	case SetSubscriber:
		s.Owner = p.roleSpec()
	case RefreshTable:
		if !p.take("all") {
			s.Tables = list(p, p.tableName)
		}
	case ReplayRejected:
		if p.take("with") {
			s.Options = parenthesized(p, p.tableOption)
		}
	case SetFeedOptions, Seek:
		s.Options = parenthesized(p, p.tableOption)
	}
	return s
}

func (p *parser) dropSubscription() *DropSubscription {
	s := &DropSubscription{IfExists: p.take("if", "exists"), Name: p.objectName()}
	// Nothing depends on a subscription.
	p.cascade()
	return s
}
