CREATE DATABASE shop;
BACKUP TO '/backups';
BACKUP TO '/backups';
