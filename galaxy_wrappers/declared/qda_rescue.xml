<!-- Written by `python -m generator` from the tools' declarations. -->
<macros>
    <xml name="--calls">
        <param argument="--calls" type="data" format="tabular,tsv,csv" optional="true" label="Calls" help="@REQUIRED@ Loci by cell types, 1 for open and 0 for closed." />
    </xml>
    <xml name="--signal">
        <param argument="--signal" type="data" format="tabular,tsv,csv" optional="true" label="Signal table" help="@REQUIRED@ Loci by cell types, as from quantify." />
    </xml>
    <xml name="--groups">
        <param argument="--groups" type="data" format="tabular,tsv,csv" optional="true" label="Index sets" help="@REQUIRED@ From snapshot-index, on the same calls." />
    </xml>
    <xml name="other_options">
        <param argument="--rounds" type="integer" min="0" value="1" label="Rounds of rescue" help="0 moves no locus." />
        <param argument="--form" type="select" label="Form of the rescue">
            <option value="default" selected="true">default: change only the calls that the signal contradicts</option>
            <option value="preprint">preprint: as in Snapshot's preprint</option>
            <option value="2023">2023: as in Snapshot's 2023 release</option>
        </param>
        <param argument="--normalize" type="select" label="How to scale the signal">
            <option value="auto" selected="true">auto: by depth in the default form, and not at all in Snapshot's</option>
            <option value="none">none: not at all</option>
            <option value="depth">depth: by depth</option>
            <option value="quantile">quantile: to equal quantiles</option>
            <option value="s3norm">s3norm: as S3norm does</option>
        </param>
        <param argument="--meta-sets" type="integer" min="1" optional="true" label="Number of meta sets" help="If empty, chosen from the signal." />
        <param argument="--kmeans" type="integer" min="0" max="200" value="20" label="Clusters of k-means on the signal" help="To compare with the sets. 0 leaves it out." />
        <param argument="--cell-types" type="text" optional="true" label="Names of the cell types" help="Only for matrices without a header: one for each column. Put commas between the names.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="sets.tsv" token_name="sets">
        <data name="@NAME@" format="tabular" from_work_dir="out/sets.tsv" label="Sizes before and after on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="group,size_before,size_after,moved_in,moved_out,meta_group,label" />
            </actions>
        </data>
    </xml>
    <xml name="rescued_loci.tsv" token_name="rescued_loci">
        <data name="@NAME@" format="tabular" from_work_dir="out/rescued_loci.tsv" label="Original and added loci on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="chrom,start,end,id,group" />
            </actions>
        </data>
    </xml>
    <xml name="meta_groups.tsv" token_name="meta_groups">
        <data name="@NAME@" format="tabular" from_work_dir="out/meta_groups.tsv" label="Meta sets on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="chrom,start,end,id,group" />
            </actions>
        </data>
    </xml>
    <xml name="calls.tsv" token_name="calls">
        <data name="@NAME@" format="tabular" from_work_dir="out/calls.tsv" label="Corrected calls on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="chrom,start,end,id" />
            </actions>
        </data>
    </xml>
    <xml name="groups.tsv" token_name="groups">
        <data name="@NAME@" format="tabular" from_work_dir="out/groups.tsv" label="Rescued index sets on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="chrom,start,end,id,group,original_group,posterior" />
            </actions>
        </data>
    </xml>
    <token name="@LINK_INPUTS@"><![CDATA[
#silent $boxes.append(('--calls', 'Calls', [$calls], 'file', True))
#silent $boxes.append(('--signal', 'Signal table', [$signal], 'file', True))
#silent $boxes.append(('--groups', 'Index sets', [$groups], 'file', True))
@LINK_FILES@
    ]]></token>
    <token name="@COMMAND@"><![CDATA[
chromlineage qda-rescue
@FILE_OPTIONS@
--rounds $advanced.rounds
--form '$advanced.form'
--normalize '$advanced.normalize'
#if str($advanced.meta_sets)
    --meta-sets $advanced.meta_sets
#end if
--kmeans $advanced.kmeans
#if $advanced.cell_types
    --cell-types $quote(str($advanced.cell_types))
#end if
@THREADS@
    ]]></token>
</macros>
