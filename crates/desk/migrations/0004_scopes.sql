-- How far an approval reached, if beyond its own call.
ALTER TABLE requests ADD COLUMN scope TEXT;
