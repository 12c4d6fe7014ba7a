package system

// These relations list what Terrace does not have, so they are empty. Tools join with them.
func init() {
	for _, r := range []struct {
		id            oid
		name, columns string
	}{
		{12081, "pg_available_extensions", "name name, default_version installed_version comment text"},
		{3466, "pg_event_trigger", "oid oid, evtname evtevent name, evtowner evtfoid oid, evtenabled char, evttags _text"},
		{3079, "pg_extension", `oid oid, extname name, extowner extnamespace oid, extrelocatable bool, extversion text,
			extconfig _oid, extcondition _text`},
		{2328, "pg_foreign_data_wrapper", "oid oid, fdwname name, fdwowner fdwhandler fdwvalidator oid, fdwacl _aclitem, fdwoptions _text"},
		{1417, "pg_foreign_server", "oid oid, srvname name, srvowner srvfdw oid, srvtype srvversion text, srvacl _aclitem, srvoptions _text"},
		{3118, "pg_foreign_table", "ftrelid ftserver oid, ftoptions _text"},
		{2611, "pg_inherits", "inhrelid inhparent oid, inhseqno int4, inhdetachpending bool"},
		{3394, "pg_init_privs", "objoid classoid oid, objsubid int4, privtype char, initprivs _aclitem"},
		{2995, "pg_largeobject_metadata", "oid lomowner oid, lomacl _aclitem"},
		{12038, "pg_matviews", "schemaname matviewname matviewowner tablespace name, hasindexes ispopulated bool, definition text"},
		{2753, "pg_opfamily", "oid opfmethod oid, opfname name, opfnamespace opfowner oid"},
		{3350, "pg_partitioned_table", `partrelid oid, partstrat char, partnatts int2, partdefid oid, partattrs int2vector,
			partclass partcollation oidvector, partexprs pg_node_tree`},
		{12090, "pg_prepared_xacts", "transaction xid, gid text, prepared timestamptz, owner database name"},
		{6104, "pg_publication", `oid oid, pubname name, pubowner oid, puballtables pubinsert pubupdate pubdelete pubtruncate pubviaroot bool,
			pubgencols char`},
		{6237, "pg_publication_namespace", "oid pnpubid pnnspid oid"},
		{6106, "pg_publication_rel", "oid prpubid prrelid oid, prqual pg_node_tree, prattrs int2vector"},
		{12068, "pg_publication_tables", "pubname schemaname tablename name, attnames _name, rowfilter text"},
		{3541, "pg_range", "rngtypid rngsubtype rngmultitypid rngcollation rngsubopc oid, rngcanonical rngsubdiff regproc"},
		{12023, "pg_rules", "schemaname tablename rulename name, definition text"},
		{3596, "pg_seclabel", "objoid classoid oid, objsubid int4, provider label text"},
		{3381, "pg_statistic_ext", `oid stxrelid oid, stxname name, stxnamespace stxowner oid, stxkeys int2vector, stxstattarget int2,
			stxkind _char, stxexprs pg_node_tree`},
		{2620, "pg_trigger", `oid tgrelid tgparentid oid, tgname name, tgfoid oid, tgtype int2, tgenabled char, tgisinternal bool,
			tgconstrrelid tgconstrindid tgconstraint oid, tgdeferrable tginitdeferred bool, tgnargs int2, tgattr int2vector,
			tgargs bytea, tgqual pg_node_tree, tgoldtable tgnewtable name`},
		{1418, "pg_user_mapping", "oid umuser umserver oid, umoptions _text"},
	} {
		pgCatalog.define(r.id, r.name, nil, r.columns)
	}
	informationSchema.define(13440, "domains", nil, "domain_catalog domain_schema domain_name name, data_type varchar, "+
		lengthColumns+characterColumns+numberColumns+`domain_default varchar, udt_catalog udt_schema udt_name name, `+scopeColumns+"dtd_identifier name")
	informationSchema.define(13560, "triggers", nil, `trigger_catalog trigger_schema trigger_name name, event_manipulation varchar,
		event_object_catalog event_object_schema event_object_table name, action_order int4,
		action_condition action_statement action_orientation action_timing varchar,
		action_reference_old_table action_reference_new_table action_reference_old_row action_reference_new_row name, created timestamptz`)

	for _, signature := range []string{
		"pg_get_triggerdef(oid [bool) text", "pg_get_partkeydef(oid) text", "pg_get_statisticsobjdef(oid) text",
		"pg_get_statisticsobjdef_columns(oid) text", "pg_partition_root(regclass) regclass",
	} {
		inquiry(signature, constant(null))
	}
	inquiry("pg_relation_is_publishable(regclass) bool", constant(boolean(false)))
}
