package tenant

import "github.com/terrace/terrace/internal/sql/parse"

// Comment sets that on a database or a role.
func (e *Edit) Comment(comment *parse.Comment) error {
	if comment.Kind == parse.DatabaseObject {
		old, err := e.Roles.OwnedDatabase(comment.Object.Name)
		if err != nil {
			return err
		}
		database := *old
		database.Comment = comment.Text
		e.PutDatabase(database)
		return nil
	}
	old, err := e.Roles.Named(comment.Object.Name)
	if err == nil {
		err = e.Roles.CheckManages(old, "comment on")
	}
	if err != nil {
		return err
	}
	role := *old
	role.Comment = comment.Text
	return e.putExisting(role)
}
