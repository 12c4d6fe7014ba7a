import java.math.BigDecimal;
import java.sql.*;
import java.time.OffsetDateTime;
import java.util.*;

public class Jdbc {
  public static void main(String[] arguments) throws SQLException {
    var env = System.getenv();
    var url = "jdbc:postgresql://%s:%s/%s".formatted(env.get("PGHOST"), env.get("PGPORT"), env.get("PGDATABASE"));
    try (var conn = DriverManager.getConnection(url, env.get("PGUSER"), env.get("PGPASSWORD"))) {
      metadata(conn.getMetaData());
      statements(conn);
    }
  }

  static void metadata(DatabaseMetaData meta) throws SQLException {
    same(18, meta.getDatabaseMajorVersion());
    same(63, meta.getMaxTableNameLength());
    same(true, meta.getSQLKeywords().contains("vacuum"));
    same(true, rows(meta.getCatalogs(), "TABLE_CAT").contains(meta.getConnection().getCatalog()));
    same(true, rows(meta.getSchemas(), "TABLE_SCHEM").contains("public"));
    same(true, rows(meta.getTypeInfo(), "TYPE_NAME").containsAll(List.of("int4", "jsonb", "mood")));
    same(true, rows(meta.getFunctions(null, "pg_catalog", "lower"), "FUNCTION_NAME").contains("lower"));
    same(List.of(), rows(meta.getProcedures(null, "public", "%"), "PROCEDURE_NAME"));
    same(List.of("customers TABLE null", "orders TABLE What was bought", "totals VIEW null"),
        rows(meta.getTables(null, "public", "%", new String[] {"TABLE", "VIEW"}), "TABLE_NAME", "TABLE_TYPE", "REMARKS"));
    same(List.of("id int8 19 NO YES null", "customer int4 10 NO NO null", "placed_at timestamptz 35 NO NO null", "total numeric 12 YES NO With tax"),
        rows(meta.getColumns(null, "public", "orders", "%"), "COLUMN_NAME", "TYPE_NAME", "COLUMN_SIZE", "IS_NULLABLE", "IS_AUTOINCREMENT", "REMARKS"));
    same(List.of("serial", "varchar", "mood", "uuid", "_text", "jsonb", "bytea", "time"), rows(meta.getColumns(null, "public", "customers", "%"), "TYPE_NAME"));
    same(List.of("id 1 orders_pkey"), rows(meta.getPrimaryKeys(null, "public", "orders"), "COLUMN_NAME", "KEY_SEQ", "PK_NAME"));
    same(List.of("id"), rows(meta.getBestRowIdentifier(null, "public", "orders", DatabaseMetaData.bestRowSession, false), "COLUMN_NAME"));
    same(List.of("customers id customer 0"), rows(meta.getImportedKeys(null, "public", "orders"), "PKTABLE_NAME", "PKCOLUMN_NAME", "FKCOLUMN_NAME", "DELETE_RULE"));
    same(List.of("orders"), rows(meta.getExportedKeys(null, "public", "customers"), "FKTABLE_NAME"));
    same(List.of("orders_pkey id f", "orders_placed placed_at t"), rows(meta.getIndexInfo(null, "public", "orders", false, true), "INDEX_NAME", "COLUMN_NAME", "NON_UNIQUE"));
    same(true, rows(meta.getTablePrivileges(null, "public", "orders"), "PRIVILEGE").contains("SELECT"));
    same(true, rows(meta.getColumnPrivileges(null, "public", "orders", "total"), "PRIVILEGE").contains("UPDATE"));
  }

  static void statements(Connection conn) throws SQLException {
    conn.setAutoCommit(false);
    conn.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    var at = OffsetDateTime.parse("2026-06-01T10:00:00.123456Z");
    var insert = conn.prepareStatement("INSERT INTO orders (customer, placed_at, total) VALUES (?, ?, ?)", new String[] {"id"});
    for (int n = 0; n < 2; n++) {
      insert.setInt(1, 2);
      insert.setObject(2, at);
      insert.setBigDecimal(3, new BigDecimal("9.99"));
      insert.addBatch();
    }
    insert.executeBatch();
    same(List.of("101", "102"), rows(insert.getGeneratedKeys(), "id"));

    // From the sixth time the driver prepares on the server, and reads values in binary.
    var select = conn.prepareStatement("SELECT o.placed_at, o.total, c.tags, c.id FROM orders o, customers c WHERE o.id = ANY(?) AND c.token = ?");
    for (int n = 0; n < 8; n++) {
      select.setArray(1, conn.createArrayOf("int8", new Long[] {101L}));
      select.setObject(2, UUID.fromString("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"));
      var row = select.executeQuery();
      same(true, row.next());
      same(at, row.getObject(1, OffsetDateTime.class));
      same(new BigDecimal("9.99"), row.getBigDecimal(2));
      same(List.of("new", "big spender"), List.of((Object[]) row.getArray(3).getArray()));
      var columns = row.getMetaData();
      same(List.of("orders", ResultSetMetaData.columnNoNulls, 2, true),
          List.of(columns.getTableName(1), columns.isNullable(1), columns.getScale(2), columns.isAutoIncrement(4)));
    }

    var savepoint = conn.setSavepoint();
    var statement = conn.createStatement();
    same(1, statement.executeUpdate("DELETE FROM customers WHERE name = 'bob'"));
    statement.setFetchSize(7);
    same(50, rows(statement.executeQuery("SELECT id FROM orders"), "id").size());
    conn.rollback(savepoint);
    same(102, rows(statement.executeQuery("SELECT id FROM orders"), "id").size());
    conn.commit();
    same(true, conn.isValid(0));
  }

  static List<String> rows(ResultSet result, String... columns) throws SQLException {
    var rows = new ArrayList<String>();
    while (result.next()) {
      var row = new StringJoiner(" ");
      for (var column : columns) row.add(result.getString(column));
      rows.add(row.toString());
    }
    return rows;
  }

  static void same(Object want, Object got) {
    if (!want.equals(got)) throw new AssertionError("got %s, want %s".formatted(got, want));
  }
}
